# nirboard's settings, with their defaults. A team's copy may hold only the keys that it changes.

# How sources are read. For files, `columns` takes plain column names and paths, not SQL.
source:
  # A SQL condition that picks a table's rows, or the sessions in files (--where).
  where: null
  # The column that holds each record, if the table has it. Otherwise the row is the record.
  payload: payload
  # Native fields as SQL expressions, such as `session_id: request_tags['session']`.
  # They win over what the record holds.
  columns: {}
  # A whole-number or timestamp expression that orders rows with equal `time` and `seq`.
  order: null
  # For a table of a format whose lines name no session, such as Codex: an expression that is
  # the same for the rows of one file.
  thread: null
  # Where to take the user from when the logs name none. For a table, an expression. For files,
  # a regular expression whose first group finds the user in the path, such as `/logs/([^/]+)/`.
  user_from: null
  # The scale of ratings that are numbers: thumbs (1, and 0 or -1), stars (1-5), a range from worst
  # to best such as 0-10, or ignore. Null reads thumbs, and fails the gate on any other number.
  rating_scale: null

# Changes to `source` for one table, by the path or name given on the command line.
sources: {}

# A team's own readers, as `package.module:READER`. They are asked before those that ship.
readers: []

privacy:
  # full: everything, redacted. excerpts: code becomes a digest and long text is cut.
  # essentials: excerpts, and of a tool's result only its status, errors, test totals and the ids
  # of commits and pull requests. none: essentials until they are scored, then erased.
  keep: essentials
  # The text of older events is erased by the next run. Null keeps it.
  retention_days: null

sessions:
  # Events with only a user and a time start a new session after this much silence.
  gap_minutes: 30

board:
  # Days that end at the newest session, or `all` (--window).
  window: 28d
  # live, shadow or benchmark. Null takes live if there is any, else the largest (--track).
  track: null
  # The id of one replay. The track's other sessions are then left out, like another track's.
  replay: null
  # Folders, files or tables that the lake has read. Only their sessions count. With none, all
  # do (--source).
  sources: []
  # How sessions got their model: randomised, paired or observational (--design).
  design: observational
  # The fields below are `model`, `scenario`, `format` or `attributes.NAME`.
  # What is compared, such as attributes.prompt_version (--treatment).
  treatment: model
  # Fixed before the model acts. Every model is given the same mix of them (--stratum).
  strata: [scenario]
  # Numbers fixed before the model acts, which narrow the intervals by CUPED. `history` is the
  # user's confirmed_rate before the window (--covariate).
  covariates: []
  # Fields that must be spread alike over the models, besides start time and format (--balance).
  balance: []
  # Drill-downs, besides the strata. These two are shaped by the model, so carry no ranks (--by).
  by: [turns, tool_calls]
  # Where to cut a number that is used as a stratum, for balance or as a drill-down.
  bins:
    turns: [2, 4, 10]
    tool_calls: [1, 5, 20]

# What the router was meant to do. The logs are checked against it.
routing:
  # session, or user if a user keeps one model (--unit).
  unit: session
  # Periods of constant shares, oldest first. Models are compared within each. Either key may be
  # left out of `{start: 2026-09-01T12:00:00Z, shares: {model-a: 0.9, model-b: 0.1}}`.
  periods: []
  # The field by which shares differ, for periods that have `strata: {coding: {model-a: 1}}`.
  stratum: null
  # An allocation file, made by `nirboard allocate`. It gives the three keys above (--allocation).
  file: null

# Fix these before a canary's first look; see docs/guides/canary.md. Margins and effects are in
# each metric's own units: for a rate, 0.03 is three points.
canary:
  # The primary metric or score. Null takes the one that leads the board (--metric).
  metric: null
  # How much of it the candidate may lose. 0 demands a gain (--margin).
  margin: 0
  # The difference that is worth detecting. The bounds are tightest for it (--effect).
  effect: 0.03
  # What else must not get worse, and by how much it may. A percentage is a part of the
  # incumbent's value. Null removes one (--guardrail).
  guardrails:
    cost: 50%
    api_error_rate: 0.02
    shell_error_rate: 0.03
    tool_error_rate: 0.03
    hazard_rate: 0.02
    correction_rate: 0.05
  # A candidate that is shown to fail in this much more of its sessions is rolled back at once,
  # before there are bounds. Null leaves it to the bounds.
  breakage: 0.2
  # The most that the chance of a wrong promotion, or of a wrong roll-back, may be over all looks.
  alpha: 0.05
  # What each model needs for bounds: sessions, or else the users or tasks that were routed.
  min_sessions: 30
  min_buckets: 30
  # A session is scored on this much time from its start, and counts once that has passed.
  follow_up_hours: 24
  # With no decision on the sessions of so many days, the canary is inconclusive.
  horizon_days: 28
  # The candidate's shares of the two models' traffic. Only a promotion takes the last step.
  ramp: [0.05, 0.25, 0.5, 1]
  # The least time on one step. It is under a day, so that a daily job may run a little early.
  step_hours: 20

comparisons:
  # The metrics that get drill-downs, trends and generations.
  metrics: [success, no_rework, reliability, steerability]
  # Models that stay on the roster. NIR against their mean is comparable over time (--reference).
  reference: []
  # The last so many days are compared with as many before them. Null compares nothing.
  trend_days: 7
  # Adds a drill-down in which a session in the last bin of `turns` counts this many times.
  long_weight: null
  # A model is no worse when its lead metric is shown to be within this of every other's.
  margin: 0.03
  # A model is flagged when it clearly beats the baseline on an error rate, and clearly falls
  # below it on one of the metrics listed with that rate.
  gaming:
    shell_error_rate: [commands, success]
    tool_error_rate: [success]

# docs/reference/method.md explains each of these.
statistics:
  seed: 0
  buckets: 1024
  # From this many sessions on, MurmurHash3 puts clusters into buckets in place of SHA-256, which
  # would take most of the time. Null never changes over.
  fast_hash_from: 100000
  replicates: 1000
  # A session this old counts half. Null weighs all sessions alike.
  half_life_days: null
  # With fewer users than this, sessions are resampled instead of users.
  min_users: 30
  # Where people choose, this many must have used both of two models for them to be compared.
  min_people: 5
  # What a model needs to be ranked.
  min_sessions: 100
  min_buckets: 30
  # On a small board, half of the runner-up's sessions are enough, down to this many.
  fewest_sessions: 20
  # What a model needs in a stratum for that stratum to count.
  min_cell_buckets: 5
  # The share of traffic that the strata in use must hold.
  min_coverage: 0.9
  # NIR is withheld as sparse when models average fewer buckets with an event. A model that
  # has fewer, and is due fewer, gets the variance of all the models.
  min_event_buckets: 20
  # A model is flagged as concentrated when one bucket holds more of its weight.
  max_bucket_share: 0.03
  # A slice that singles out fewer users is not shown, nor are more values of one field than this.
  min_slice_users: 5
  max_slices: 50
  # The design's checks fail beyond these: a gap in a covariate, in its standard deviations; a
  # model's sessions in which another took over; users who met several models.
  max_imbalance: 0.1
  max_switch_share: 0.1
  max_crossover_share: 0.01
  # A paired design fails when it drops more of its tasks, because some model did not run them.
  max_unpaired_share: 0.3334
  # A board is not causal when more of one model's sessions lack the probability that others have.
  max_unlogged_share: 0.01

quality:
  # No board is published when more of the records, files or ratings just read were lost.
  max_rejected_share: 0.05
  # A Java regular expression that no stored text may match. It checks redaction from outside,
  # so it is written apart from redaction.yaml and lists only unmistakable shapes.
  secret_tripwire: >-
    \b(?:gh[pousr]_[A-Za-z0-9]{36}|AKIA[A-Z2-7]{16}\b|sk-(?:ant|proj)-[A-Za-z0-9_-]{60}|sk_live_[A-Za-z0-9]{24})

lake:
  # A folder or an s3a:// address for the Delta tables. Null is lake/ in the home.
  location: null
  # Instead, a schema of Spark's catalog that exists already, such as main.nirboard.
  catalog_schema: null
  # A folder or an address of its own for `events`, the one table that holds text.
  events: null
  # Every so many runs, small files are compacted and unused ones removed. Null never does.
  tidy_every: 8

spark:
  # Null takes a running session or spark-submit's master, else all local cores (--master).
  master: null
  # A folder with Delta's two jars, for machines that cannot download them.
  jars: null
  # Spark settings for a session that nirboard starts, such as `spark.driver.memory: 8g`.
  conf: {}

mlflow:
  # A tracking server. Null takes MLFLOW_TRACKING_URI, else mlflow.db in the home.
  uri: null
  experiment: nirboard
