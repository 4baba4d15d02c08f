"""The colours and numbers that both viewers share. The page gets them as /static/house-style.js and .css."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Colours:
    night: str = "#1d1428"
    """The background of panels."""
    ink: str = "#261c2c"
    cream: str = "#fff6e4"
    muted: str = "#bfb0cf"
    gold: str = "#ffcf5a"
    """The colour of headings, and of whoever is in the shot."""
    red: str = "#cf3a30"
    coral: str = "#ff8a76"
    """The colour of warnings and errors on a panel."""
    green: str = "#6fd08a"
    teal: str = "#17827c"
    aqua: str = "#6fd6c8"
    """The colour of links, and of whoever is addressed in a group."""
    violet: str = "#7a4fc0"
    blue: str = "#2f62b0"
    """The colour of a subtitle in a bubble."""
    grey: str = "#6c6280"
    rain: str = "#e6efff"
    snow: str = "#f8faff"


@dataclass(frozen=True)
class BubbleStyle:
    paper: str
    manner: str
    """The words that follow the speaker's name."""


@dataclass(frozen=True)
class SoundStyle:
    fade_seconds: float = 2
    least_music_seconds: float = 10
    """A piece plays at least this long, unless a scene's mood takes over from the everyday music."""
    ducked: float = 0.35
    """What music and ambience are multiplied by under speech."""
    duck_seconds: float = 0.25
    overlap_seconds: float = 1
    """How much of a loop's start is repeated at the end of its MP3."""
    margin_seconds: float = 0.2
    """The picture waits for speech this long before its words would go."""
    most_characters: int = 600
    """Any more of one line or caption is not spoken."""
    most_delay_for_a_line: float = 20
    """A line is not spoken if it would leave the picture more seconds than this behind the town."""
    most_delay_for_the_narrator: float = 8
    catching_up: float = 0.5
    """The seconds that a delayed picture makes up in each second of silence."""
    characters_a_second: float = 15
    """How fast a browser's voice is expected to speak."""


@dataclass(frozen=True)
class HouseStyle:
    colours: Colours = Colours()
    sound: SoundStyle = SoundStyle()
    bubbles: dict[str, BubbleStyle] = field(
        default_factory=lambda: {
            "speech": BubbleStyle("#fffaf0", ""),
            "thought": BubbleStyle("#efe8ff", " thinks"),
            "phone": BubbleStyle("#e3f2ff", " on the phone"),
            "chat": BubbleStyle("#dff8d8", " in the chat"),
        }
    )

    closest_zoom: float = 3.0
    """The most screen pixels that a world pixel may take."""
    zoom_step: float = 1.2
    camera_easing_seconds: float = 0.4
    headroom_tiles: float = 1.5
    """The camera aims above people's feet, to leave room for what they say."""
    group_lift_tiles: float = 0.5
    """A group is held this much higher in the picture, since its front row may speak in bubbles beneath it."""
    following_tiles: tuple[float, float] = (20, 11)
    """The tiles in view, across and down, around a resident whom the viewer follows."""
    following_pause_seconds: float = 0.8
    """Before a followed resident's first line in a tick."""
    catching_up_seconds: float = 0.05
    """How long a tick in which they are silent lasts, while their follower is behind the town."""
    most_ticks_behind: int = 192
    """A follower who is further behind than this jumps to the present."""
    drag_pixels: int = 6
    """A press that moves no further than this is a click."""

    most_names: int = 30
    """With more people than this in view, only those in the shot are named, or names would hide everyone."""
    most_bubbles: int = 5
    most_bubble_rows: int = 8
    long_tail_pixels: int = 50
    """A bubble's tail that is longer than this is drawn thin, as it may cross someone's face."""
    pointer_pixels: int = 12
    """The size of the pointer over whoever is addressed in a group."""
    most_questions: int = 3
    most_questions_in_a_wide_shot: int = 2

    card_seconds: float = 3.2
    message_seconds: float = 7
    least_clip_seconds: float = 6
    """The shortest time for which a reel shows each story."""
    quiet_seconds: float = 2.5
    """The shortest gap between two sounds."""
    minutes_away_for_a_recap: int = 360
    """A viewer who has missed this many minutes of the town's time is offered a recap."""

    slowest_speed: float = 0.25
    fastest_speed: float = 64
    slowest_tempo: float = 0.4
    """The slowest that limbs move, however far a frame is stretched."""
    stride_offset: float = 0.37
    """Each figure starts its animation this much later than the last, or a room would chew in unison."""
    sideways_slope: float = 0.7
    """A walker is seen from the side if they go at least this far across for each step down."""

    sky_easing_seconds: float = 0.9
    longest_fade_ticks: int = 8
    """The light fades over a jump of up to this many ticks, and changes at once over a longer one."""
    spotlight_reach: float = 1.04
    """How far the spotlight reaches, as a fraction of the picture's size."""
    rain_lands_at: float = 0.7
    """The fraction of a raindrop's life after which it lands. The rest is its splash."""
    rain_fall_pixels: int = 300
    rain_slant: float = 0.22
    snow_pixels_a_second: int = 70


STYLE = HouseStyle()
