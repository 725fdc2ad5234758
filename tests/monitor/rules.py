"""Alert settings for tests."""

from benchmarks.alert_traffic import SHIPPED
from nirboard.monitor.settings import AlertRule


def using(*standard, **own):
    rules = {name: AlertRule(**keys) for name, keys in own.items()}
    return SHIPPED.model_copy(update={"use": standard, "rules": rules})
