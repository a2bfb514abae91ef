"""A search's findings, in the report's words."""

from opcov.search.results import Call, SearchResult

# By check, or else by signal: a title, and what it means for the line.
_FAULTS = {
    "integer-divide-by-zero": ("整数除零", "该行的除数为 0，而此前没有检查。"),
    "null-pointer-use": ("使用空指针", "该指针在这里被使用之前没有判空。"),
    "signed-integer-overflow": ("有符号整数溢出", "该行的运算结果超出了其整数类型的范围。"),
    "buffer-overflow": ("越界访存", "该行的下标或指针超出了缓冲区。"),
    "hang": ("调用不返回", "该处的循环对这组参数不终止，或者次数随参数增长而没有上限。"),
    "SIGFPE": ("整数除零", "该行的除数为 0，而此前没有检查。"),
    "SIGSEGV": ("非法访存", "该行访问了无效的地址，通常是空指针或越界的下标。"),
    "SIGABRT": ("进程中止", "该行发生了有符号整数溢出（-ftrapv）、断言失败或未捕获的异常。"),
}
_OTHER_FAULT = ("未定义行为", "该行的操作在 C++ 中没有定义，类别见现象。")
_NEEDS = {"ordinary": "", "null": "（传入空指针时）", "extreme": "（参数达到 2³¹ 时）"}


def worded(finding: Call) -> tuple[str, str, str]:
    """Its title, what was observed, and its cause."""
    signs = (finding.check or "", finding.signal or "", finding.kind)
    known = (words for sign in signs for key, words in _FAULTS.items() if sign.endswith(key))
    title, cause = next(known, _OTHER_FAULT)
    observed = {
        "hang": "第一段接口超时未返回。",
        "sanitizer": f"不崩溃，但 sanitizer 报告 `{finding.check}`。",
    }.get(finding.kind, f"第一段接口使进程终止（{finding.signal or '主动退出'}）。")
    return title + _NEEDS[finding.needs], observed, cause


def mismatches(search: SearchResult) -> list[tuple[Call, list[str]]]:
    """For each pair of statuses the shortest call, and the APIs that show it.

    They are not counted as defects: the rules, which were read off the documentation, may be wrong.
    """
    groups: dict[object, list[Call]] = {}
    for finding in sorted(search.findings, key=lambda finding: len(finding.arguments)):
        if finding.kind == "mismatch" and finding.api:
            groups.setdefault((finding.status, finding.documented_status), []).append(finding)
    return [(alike[0], sorted({one.api for one in alike})) for alike in groups.values()]
