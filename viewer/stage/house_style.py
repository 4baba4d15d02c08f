"""What every viewer decides alike. The page gets it as /static/house-style.js and /static/house-style.css."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Colours:
    night: str = "#1d1428"
    """Panels."""
    ink: str = "#261c2c"
    cream: str = "#fff6e4"
    muted: str = "#bfb0cf"
    gold: str = "#ffcf5a"
    """Whoever is in the shot, and headings."""
    red: str = "#cf3a30"
    coral: str = "#ff8a76"
    """Trouble, in words on a panel."""
    green: str = "#6fd08a"
    teal: str = "#17827c"
    aqua: str = "#6fd6c8"
    """Links."""
    violet: str = "#7a4fc0"
    blue: str = "#2f62b0"
    grey: str = "#6c6280"
    rain: str = "#e6efff"
    snow: str = "#f8faff"


@dataclass(frozen=True)
class BubbleStyle:
    paper: str
    manner: str
    """It follows the speaker's name."""


@dataclass(frozen=True)
class HouseStyle:
    colours: Colours = Colours()
    bubbles: dict[str, BubbleStyle] = field(
        default_factory=lambda: {
            "speech": BubbleStyle("#fffaf0", ""),
            "thought": BubbleStyle("#efe8ff", " thinks"),
            "phone": BubbleStyle("#e3f2ff", " on the phone"),
            "chat": BubbleStyle("#dff8d8", " in the chat"),
        }
    )

    closest_zoom: float = 3.0
    """Screen pixels to a world pixel."""
    zoom_step: float = 1.2
    camera_easing_seconds: float = 0.4
    headroom_tiles: float = 1.5
    """The camera aims above people's feet, to leave room for what they say."""
    following_tiles: tuple[float, float] = (20, 11)
    """In view, across and down, around a resident whom the viewer has chosen."""
    drag_pixels: int = 6
    """A press that moves no further is a click."""

    most_names: int = 30
    """With more people in view, names would bury them, so only those in the shot have one."""
    most_bubbles: int = 5
    most_bubble_rows: int = 8
    long_tail_pixels: int = 50
    """A longer tail is thin, as it may cross someone's face."""
    most_questions: int = 3
    most_questions_in_a_wide_shot: int = 2

    card_seconds: float = 3.2
    message_seconds: float = 7
    least_clip_seconds: float = 6
    """For each story of a reel."""
    quiet_seconds: float = 2.5
    """Between two sounds."""
    minutes_away_for_a_recap: int = 360
    """Of the town's time."""

    slowest_speed: float = 0.25
    fastest_speed: float = 64
    slowest_tempo: float = 0.4
    """Of limbs, however far a frame is stretched."""
    stride_offset: float = 0.37
    """Each figure starts its animation at another point, or a room would chew in unison."""
    sideways_slope: float = 0.7
    """A walker is seen from the side if they go at least this far across for each step down."""

    sky_easing_seconds: float = 0.9
    longest_fade_ticks: int = 8
    """Over a longer jump, the light cuts."""
    spotlight_reach: float = 1.04
    """Of the picture's size."""
    rain_lands_at: float = 0.7
    """Of a drop's life. The rest is its splash."""
    rain_fall_pixels: int = 300
    rain_slant: float = 0.22
    snow_pixels_a_second: int = 70


STYLE = HouseStyle()
