"""Traditional Chinese characters and their simplified forms."""

from itertools import chain

from skills.services.text.caching import built_once

_BLOCKS = (range(0x3400, 0x4DC0), range(0x4E00, 0xA000))
# OpenCC keeps these apart, but Taiwan writes the first where the mainland writes the second.
_REGIONAL = str.maketrans("帐著妳", "账着你")


@built_once
def simplified_forms() -> dict[int, str]:
    """For `str.translate`. By character, so that a word is the same alone and in a sentence."""
    from opencc import OpenCC

    converter = OpenCC("t2s", include_tofu_risk_dictionaries=False)
    codes = list(chain(*_BLOCKS))
    # Twice, since a few simplified forms are the traditional form of another character.
    converted = converter.convert(converter.convert(" ".join(map(chr, codes))))
    forms = converted.translate(_REGIONAL).split()
    return {code: form for code, form in zip(codes, forms, strict=True) if form != chr(code)}
