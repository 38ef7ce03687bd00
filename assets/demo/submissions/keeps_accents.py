import re


def slugify(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", title.lower()))
