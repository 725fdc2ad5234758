# Alert rules, and where alerts go. docs/guides/monitoring.md explains every key.
# This file is never copied into a run's record, because a webhook's address is a secret.

# The standard rules to apply: `all`, or a list of their names. Any alert makes the exit code 4.
use: []

# A team's own rules, which always apply. One with a standard rule's name takes its place.
rules: {}

# `above` and `below` are thresholds. `rises_by` and `falls_by` compare with the earlier stretch:
# 0.25 is a quarter of the earlier value. A rule fires when its whole interval is past the limit.
standard:
  # Failed calls of each tool, whoever's fault they were.
  tool_failures: {watch: tools, rises_by: 0.1}
  shell_errors: {watch: metric, metric: shell_error_rate, rises_by: 0.1}
  tool_errors: {watch: metric, metric: tool_error_rate, rises_by: 0.1}
  api_errors: {watch: metric, metric: api_error_rate, rises_by: 0.25}
  hazards: {watch: metric, metric: hazard_rate, rises_by: 0.1}
  success: {watch: metric, metric: success, falls_by: 0.02}
  rework: {watch: metric, metric: no_rework, falls_by: 0.02}
  corrections: {watch: metric, metric: correction_rate, rises_by: 0.1}
  cost: {watch: metric, metric: cost, rises_by: 0.15}
  # For NIR and for precision and recall, `falls_by` is a difference: 0.02 is two points.
  nir: {watch: nir, metric: success, falls_by: 0.02}
  volume: {watch: volume, falls_by: 0.4}
  # Hours since the newest session began. Three days let a weekend pass.
  freshness: {watch: freshness, above: 72}
  quality_gate: {watch: gate}
  # How often the detectors that read people's words fire, for each turn that they read.
  detector_firing:
    watch: signals
    signals: [confirmation, adoption, praise, complaint, correction, repeat]
    rises_by: 0.25
    falls_by: 0.2
  # Precision and recall against people's labels, in the last two calibrations.
  detector_accuracy: {watch: calibration, falls_by: 0}

# Rules apply to boards of these tracks only. Each track has incidents of its own.
tracks: [live]

stretch:
  # Rules judge the last so many days, up to the newest session or --as-of.
  days: 7
  # The stretch that they compare with began this many days earlier. 7 keeps weekdays alike.
  earlier_by_days: 7
  # Leaves out the newest sessions, whose events may not all have come yet.
  settle_hours: 0

statistics:
  # The chance that noise alone raises any alert in one run. It is shared out over all the tests.
  false_alarms: 0.01
  # Users are hashed into this many groups, and the groups are what varies.
  buckets: 256
  # A slice is judged once this many groups have data in it, in each stretch.
  min_buckets: 10
  # The busiest so many models, scenarios and tools are told apart. The rest are judged together.
  max_names: 25

incidents:
  # A change that lasts this long after it last fired is taken as the new normal.
  hold_days: 14
  # A run whose --as-of is older than this is about the past: it sends nothing and ends nothing.
  current_within_hours: 48
  # How many session ids an alert lists.
  sessions: 5

webhook:
  # Where to post each incident, once, and its end. Null takes the variable below, if it is set.
  url: null
  url_variable: NIRBOARD_WEBHOOK_URL
  # json or slack.
  format: json
  timeout_seconds: 10
  attempts: 4
  backoff_seconds: 1
  max_wait_seconds: 30

prometheus:
  # Where nirboard-TRACK.prom is kept for the textfile collector. Null is metrics/ in the home.
  folder: null
