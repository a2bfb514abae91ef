"""Figures and the test program's symptoms, as the reports write them."""

import math
import re

from opcov.records.settings import TargetName
from opcov.targets.kinds import TARGETS

_SYMPTOMS = {
    "all zeros": "输出全为零",
    "never written": "输出未被写入",
    "wrong values": "数值超出容差",
    "wrote outside the output": "写到了输出视图之外",
    "status": "返回状态",
    "hang": "挂起",
    "crash": "崩溃",
    " while planning": "（第一段接口）",
    " while running": "（执行阶段）",
}
SOURCES = {name: target.wording.source_zh for name, target in TARGETS.items()}


def subject(target: TargetName, *, stock: bool) -> str:
    """What a study measured."""
    return TARGETS[target].wording.stock_zh if stock else "本次构建的算子包"


def figure(value: float | None, digits: int = 4) -> str:
    if value is None:
        return "—"
    value = float(value)
    if not math.isfinite(value):
        return str(value)
    if value.is_integer() and abs(value) < 1e7:
        return str(int(value))
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def in_chinese(symptom: str) -> str:
    return re.sub("|".join(_SYMPTOMS), lambda found: _SYMPTOMS[found[0]], symptom)
