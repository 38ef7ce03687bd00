import re
import unicodedata


def slugify(title: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFD", title) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[^\W_]+", plain.lower()))
