"""Alerts in the terminal. They go to standard error, so a scheduler's log has them with --json."""

from nirboard.cli.console import err, plain
from nirboard.monitor.alert import Alert, Monitoring


def print_alerts(monitoring: Monitoring) -> None:
    for alert in monitoring.alerts:
        _print_alert(alert)
    for recovery in monitoring.recoveries:
        label = "Recovered:" if recovery.recovered else "Closed:"
        err.print(plain(f"\n{label}", "bold green"), plain(recovery.title))
        err.print(plain(f"  {recovery.detail}"))
    if monitoring.judged and not monitoring.alerts:
        err.print(plain(f"\nNo alert from {', '.join(monitoring.judged)}.", "dim"))
    for reason in dict.fromkeys(monitoring.unjudged.values()):
        rules = ", ".join(rule for rule, why in monitoring.unjudged.items() if why == reason)
        err.print(plain(f"Not judged: {rules}. {reason}", "dim"))
    if not monitoring.current and (monitoring.judged or monitoring.unjudged):
        err.print(
            plain("This run is about the past: nothing is sent, and no incident ends.", "dim")
        )


def _print_alert(alert: Alert) -> None:
    label = "Alert:" if alert.new or not alert.since else f"Alert, since {alert.since[:10]}:"
    err.print(plain(f"\n{label}", "bold red"), plain(alert.title, "bold"))
    for line in alert.lines():
        err.print(plain(f"  {line}"))
