"""Reduces a message to the writer's own words, in the one spelling that rules are written for."""

import re
import unicodedata

#: Stand-ins for what was taken out, so that a rule can tell that something stood there.
NAME = "_name_"
PASTE = "_paste_"

_FENCED = re.compile(r"(```|~~~|\"{3}).*?(?:\1|\Z)", re.DOTALL)
_TAGGED = re.compile(r"<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,200})?>.*?</\1>", re.DOTALL)
_NAMED = re.compile(
    r"""
      `[^`\n]+`
    | "[^"\n]{1,300}" | “[^“”]{1,300}” | 「[^「」]{1,300}」 | 《[^《》\n]{1,100}》
    | (?<![a-z0-9])'[^'\n]{1,200}'(?![a-z0-9])
    | \[(?:redacted|digest|cut|image|pasted)[^\[\]\n]{0,60}\]
    | https?://[!-~]+
    | (?<![\w@./~-])(?=[\w~-]*+[@./])  # the look-ahead only spares plain words the three branches
      (?: @[\w./-]*\w | [\w.~-]*/[\w.-]+/[\w./-]*\w | [\w/-]+\.[a-z]{1,4}\b )
    """,
    re.VERBOSE | re.ASCII,
)
_REFERENCES = re.compile(
    r"""
    \A\s*(?:
      (?: \[(?:Image|Pasted|Attach|Screenshot)[^\[\]\n]{0,200}\]
        | \[[^\[\]\n]{1,100}\]\([^()\s]{1,300}\)
        | (?:@|https?://)[\w./~][!-~]*+
        | ['"](?:~?/|[A-Z]:\\)[^'"\n]{1,300}\.\w{1,4}['"]
        # A compiler ends a place with a colon, and a person does not.
        | [\w./~\\-]+\.[a-z]{1,4}(?::\d+(?:-\d+)?)?+(?=\s)(?!\s+(?:-\s+)?(?:error|warning)\b)
      )[\s,-]*+
    )+(?=\S)
    """,
    re.VERBOSE | re.ASCII,
)
_SPELLING = {"’": "'", "‘": "'", "*": "", "\t": " ", "\r": "", "\ufe0f": ""}
# The everyday characters of feedback, since the rules are written in simplified script.
_TRADITIONAL = (
    "這個們來說對沒還會為麼樣問題現時後應該錯誤無關係開啟動點擊顯畫頁圖檔測試執運編譯碼數據實"
    "際發見覺過幫請謝讓給從與並嗎剛經變換刪寫讀檢確認設計預選項單雙邊裡裏間長種類態狀況機務傳"
    "輸載連線網絡斷續繼處辦決壞亂醜爛掛潰閃敗報異複復舊遠進於將當蓋擋丟難滿厲讚優專業幹棄銷滾"
    "併佈別話語聽誰幾兩條結構驗證調縮捲觸視標籤鍵盤體齊儲庫參區塊內東雖卻總終準規則議討論記錄"
    "資訊號級寬顏轉導覽詳細簡雜夠離譜囉費尋義產質擇遺歸須損較"
)
_SIMPLIFIED = (
    "这个们来说对没还会为么样问题现时后应该错误无关系开启动点击显画页图档测试执运编译码数据实"
    "际发见觉过帮请谢让给从与并吗刚经变换删写读检确认设计预选项单双边里里间长种类态状况机务传"
    "输载连线网络断续继处办决坏乱丑烂挂溃闪败报异复复旧远进于将当盖挡丢难满厉赞优专业干弃销滚"
    "并布别话语听谁几两条结构验证调缩卷触视标签键盘体齐储库参区块内东虽却总终准规则议讨论记录"
    "资讯号级宽颜转导览详细简杂够离谱啰费寻义产质择遗归须损较"
)
_SIMPLIFY = str.maketrans(_TRADITIONAL, _SIMPLIFIED)
_MAY_NAME = re.compile(r"""[`"“「《'\[/@]|\.[a-z]""")


def without_blocks(text: str) -> str:
    """Fenced code leaves a stand-in. Tagged blocks, which a client adds unasked, leave nothing."""
    text = _FENCED.sub(f"\n{PASTE}\n", text)
    return _TAGGED.sub("\n", text) if "</" in text else text


def without_references(text: str) -> str:
    """Drop the paths, links and attachments that open a turn, so that its words come first."""
    return _REFERENCES.sub("", text)


def plain_letters(text: str) -> str:
    """Give the text in lower case and simplified script, with no full-width forms."""
    text = unicodedata.normalize("NFKC", text).lower()
    return text if text.isascii() else text.translate(_SIMPLIFY)


def normalise(text: str) -> str:
    """Lower case, with no apostrophes or full-width forms; quotations and paths become a name."""
    text = plain_letters(text)
    for written, plain in _SPELLING.items():  # several times faster than `translate`
        text = text.replace(written, plain)
    return _NAMED.sub(NAME, text).replace("'", "") if _MAY_NAME.search(text) else text
