import re
from collections import Counter
from pathlib import Path

import nirboard


def test_no_public_class_name_means_two_things():
    source = "".join(f.read_text("utf-8") for f in Path(nirboard.__file__).parent.rglob("*.py"))
    names = Counter(re.findall(r"(?m)^class ([A-Z]\w*)", source))
    assert names
    assert [name for name, count in names.items() if count > 1] == []
