"""A town that speaks Arabic, with names, signs and sample lines in five scripts."""

from typing import NamedTuple

from engine.mind.replies.reply_json import plain_name
from tests.hamlet import CAFE, HOUSE, hamlet, preferring
from tests.model_server import valid


class Speaker(NamedTuple):
    name: str
    shop: str
    line: str
    english: str


CAST = {
    "salma": Speaker(
        "سلمى",
        "مخبز الياسمين 24",
        "Maria قالت إن الحافلة رقم 12 (السريعة) ستصل غدًا، فلا تقلق يا صديقي، وسنذهب معًا إلى السوق!",
        "Maria said that bus 12, the quick one, comes tomorrow, so don't worry, and we'll go to market together!",
    ),
    "haruko": Speaker(
        "春子",
        "さくら喫茶店",
        "おはようございます。駅前のパン屋さんが「明日から休む」と言っていましたが、本当でしょうか？",
        "Good morning. The baker by the station says he closes tomorrow, but is it true?",
    ),
    "lakshmi": Speaker(
        "लक्ष्मी",
        "श्री कृष्ण भंडार",
        "क्षमा कीजिए, श्रीमती शर्मा द्वार पर प्रतीक्षा कर रही हैं और उन्हें स्कूल जाना है।",
        "Forgive me, Mrs Sharma is waiting at the door and has to get to the school.",
    ),
    "fyodor": Speaker(
        "Фёдор",
        "Булочная «Щука»",
        "Здравствуйте! Вчера на рынке всё подорожало, даже чёрный хлеб и свежая щука.",
        "Hello! Everything was dearer at the market yesterday, even black bread and fresh pike.",
    ),
    "inigo": Speaker(
        "Íñigo",
        "Panadería Muñoz",
        "¿Dónde está el niño? ¡Mañana habrá cigüeñas en la torre, según dice mi tía!",
        "Where is the boy? There will be storks on the tower tomorrow, my aunt says!",
    ),
}
DIRECTIONS = {
    CAST["salma"].line: "rtl",
    "سلمى thanked عمر.": "ltr",
    "سلمى said: “لا تقلق يا صديقي، وسنذهب معًا إلى السوق”": "ltr",
    "لا تقلق يا صديقي (Do not worry about it, my friend)": "rtl",
}
"""Mixed texts, and the way that each reads. The window and the page must agree."""
NARRATION = "في الصباح الباكر، تنتظر سلمى عند الباب ولا تعرف من سيأتي."


def polyglot(folder):
    shops = [
        CAFE
        | {"id": f"{who}_shop", "name": it.shop, "kind": "shop", "connections": ["house"]}
        | {"tiles": [[9 + 8 * (n % 3), 1 + 8 * (n // 3)], [14 + 8 * (n % 3), 5 + 8 * (n // 3)]]}
        for n, (who, it) in enumerate(CAST.items())
    ]
    places = [HOUSE | {"name": "بيت الضيافة", "connections": [shop["id"] for shop in shops]}, *shops]
    souls = {who: {"name": it.name, "home": "house", "routine": "about"} for who, it in CAST.items()}
    settings = (
        'name = "حارة اللغات"\nlanguage = "arabic"\n[routines.about]\nday = { "07:00" = "out", "22:00" = "sleep" }'
    )
    return hamlet(folder, souls, settings, places)


def in_arabic(call):
    """Residents seek each other out and all say the one Arabic line, and the narrator writes Arabic too."""
    speaker = CAST["salma"]
    fields = call.schema["properties"]
    if call.kind == "narration":
        return valid(call, line=NARRATION)
    if not call.resident:
        return preferring()(call)
    texts = {name: speaker.english for name in fields if name.endswith("_in_English")}
    texts |= {
        name: speaker.line
        for name in fields
        if plain_name(name) in ("words", "thought", "diary") or name.startswith("why")
    }
    choices = {name: fields[name]["enum"][0] for name in ("choice", "first") if name in fields}
    return valid(call, **texts, **choices)
