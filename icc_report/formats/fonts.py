"""Tell the user which font to install when no installed font has a character."""

import sys
from collections.abc import Iterable
from unicodedata import east_asian_width

from icc_report.support.errors import some

CHINESE_FONT = {
    "darwin": "Install Noto Sans CJK SC: brew install --cask font-noto-sans-cjk-sc.",
    "win32": "Install Microsoft YaHei or Noto Sans CJK SC: right-click the font's file and install it for all users.",
    "linux": "Install Noto Sans CJK SC; on Debian or Ubuntu: sudo apt-get install fonts-noto-cjk.",
}
OTHER_FONT = {
    "darwin": "Install the Noto font for that script: open its file in Font Book.",
    "win32": "Install the Noto font for that script: right-click its file and install it for all users.",
    "linux": "Install the Noto fonts; on Debian or Ubuntu: sudo apt-get install fonts-noto.",
}


def missing_glyphs(characters: Iterable[str]) -> str:
    """Return a message that lists the missing characters and says how to install a font that has them."""
    missing = sorted(set(characters))
    is_chinese = any(character.isalpha() and east_asian_width(character) == "W" for character in missing)
    advice = CHINESE_FONT if is_chinese else OTHER_FONT
    named = some(f"{character} (U+{ord(character):04X})" for character in missing)
    return f"No installed font has {named}. {advice.get(sys.platform, advice['linux'])}"
