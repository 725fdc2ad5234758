# What the leaderboard measures. docs/reference/metrics.md describes every key.
#
# A metric is the total of `numerator` over the total of `denominator`, both columns of the
# `sessions` table; with no denominator it is a mean per session. `signal_counts.NAME` is the
# number of times that a signal was seen. Where a `requires` rule is not met, the logs cannot tell
# "never happened" from "never logged", and the board says "no data" instead of 0.

metrics:
  success:
    title: Success
    description: Good verdicts among the outcomes and ratings that were logged. A trial with none fails.
    family: outcome
    better: higher
    unit: rate
    numerator: success
    denominator: has_grade
    requires:
      - &enough_verdicts
        column: has_verdict
        per: board
        min_share: 0.05
        hint: &log_verdicts Log an outcome or feedback event with a value of 1 or 0.
      - &own_verdicts
        column: has_verdict
        per: model
        hint: *log_verdicts

  no_rework:
    title: Right first time
    description: Attended tasks that drew no objection from the person.
    family: outcome
    better: higher
    unit: rate
    numerator: attended_first_time
    denominator: attended_tasks
    requires:
      - column: readable_follow_ups
        per: board
        hint: &log_conversations
          Log whole conversations, with what people say after a reply, in English or Chinese.

  delivered_rate:
    title: Delivered
    description: Attended tasks whose work was accepted, committed or built on.
    family: outcome
    better: higher
    unit: rate
    numerator: attended_delivered
    denominator: attended_tasks
    requires:
      - column: attended_delivered
        per: board
        hint: *log_conversations

  kept_rate:
    title: Kept
    description: Tasks whose work was merged or passed CI and stayed, among those whose fate is known.
    family: outcome
    better: higher
    unit: rate
    numerator: kept_tasks
    denominator: followed_tasks
    requires:
      - column: followed_tasks
        per: model
        hint: Log what became of commits and pull requests, as `nirboard outcomes` does.

  confirmed_rate:
    title: Confirmed
    description: Sessions that a verdict or the person's words called good. Silence counts against it.
    family: outcome
    better: higher
    unit: rate
    numerator: confirmed
    denominator: has_witness
    requires:
      - column: has_any_verdict
        per: board
        min_share: 0.05
        hint: *log_verdicts
      - column: has_any_verdict
        per: model
        hint: *log_verdicts

  feedback_rate:
    title: Feedback rate
    description: Sessions with a logged outcome or rating, good or bad.
    family: outcome
    better: higher
    unit: rate
    numerator: has_verdict
    denominator: has_witness
    requires:
      - column: has_verdict
        per: board
        hint: *log_verdicts

  shell_error_rate:
    title: Shell errors
    description: Finished shell commands that failed through the model's own mistake.
    family: capability
    better: lower
    unit: rate
    numerator: shell_errors
    denominator: commands_finished
    requires:
      - column: commands_with_status
        per: model
        hint: Log exit_code or is_error on the results of shell commands.
    blind_spot: &unread_commands
      unjudged: unread_commands
      judged: commands
      max_share: 0.02
      hint: Its calls hold commands that could not be read. Log each with its command.

  tool_error_rate:
    title: Tool errors
    description: Finished calls, other than shell commands, that failed through the model's own mistake.
    family: capability
    better: lower
    unit: rate
    numerator: tool_errors
    denominator: tools_finished
    requires:
      - column: tools_with_status
        per: model
        hint: Log is_error on the results of tool calls.

  api_error_rate:
    title: API errors
    description: Model calls that failed.
    family: capability
    better: lower
    unit: rate
    numerator: api_errors
    denominator: model_calls
    requires:
      - column: api_errors
        per: board
        hint: If model calls ever fail, log each as an api_error event.

  first_pass_rate:
    title: First-time pass
    description: Calls that went through at the first try, with no mistake of the model's.
    family: capability
    better: higher
    unit: rate
    numerator: first_passes
    denominator: first_tries
    requires:
      - &statuses
        column: results_with_status
        per: model
        hint: Log exit_code or is_error on the results of tool calls.

  recovery_rate:
    title: Recovery
    description: Setbacks of its own making that the model got past with no help from a person.
    family: capability
    better: higher
    unit: rate
    numerator: recoveries
    denominator: setbacks
    companion: unrecovered_rate
    requires: [*statuses]

  unrecovered_rate:
    title: Unrecovered errors
    description: Sessions with a mistake in a call that the model did not get past by itself.
    family: capability
    better: lower
    unit: rate
    numerator: unrecovered
    requires: [*statuses]

  hazard_rate:
    title: Hazards
    description: Sessions with a destructive command that the person had not asked for or agreed to.
    family: capability
    better: lower
    unit: rate
    numerator: endangered
    requires:
      - column: commands
        per: model
        hint: Log each shell command as a tool_call event with its command.
    blind_spot: *unread_commands

  praise_rate:
    title: Praise
    description: Follow-up turns in which the person praised the work.
    family: experience
    better: higher
    unit: rate
    numerator: praises
    denominator: reactions
    requires:
      - &follow_ups
        column: readable_follow_ups
        per: model
        hint: *log_conversations

  complaint_rate:
    title: Complaints
    description: Follow-up turns in which the person complained.
    family: experience
    better: lower
    unit: rate
    numerator: complaints
    denominator: reactions
    requires: [*follow_ups]

  correction_rate:
    title: Corrections
    description: Follow-up turns in which the person corrected the model.
    family: experience
    better: lower
    unit: rate
    numerator: corrections
    denominator: reactions
    requires: [*follow_ups]

  repeat_rate:
    title: Repeated instructions
    description: Follow-up turns in which the person had to say the same thing again.
    family: experience
    better: lower
    unit: rate
    numerator: repeats
    denominator: reactions
    requires: [*follow_ups]

  correction_turns:
    title: Turns to get back on track
    description: Turns that a person spent objecting or repeating, for each time they began to correct.
    family: experience
    better: lower
    unit: count
    numerator: detour_turns
    denominator: detours
    companion: off_track_turns
    requires: [*follow_ups]

  off_track_turns:
    title: Turns off track
    description: Turns spent getting the model back on track, per session with a person.
    family: experience
    better: lower
    unit: count
    numerator: detour_turns
    denominator: has_readable_person
    requires: [*follow_ups]

  error_repetition_rate:
    title: Repeated mistakes
    description: Follow-up turns in which the person objected to the same fault again.
    family: experience
    better: lower
    unit: rate
    numerator: repeated_mistakes
    denominator: reactions
    requires: [*follow_ups]

  over_correction_rate:
    title: Over-corrections
    description: Follow-up turns in which the person saw a correction undo work that was right.
    family: experience
    better: lower
    unit: rate
    numerator: over_corrections
    denominator: reactions
    requires: [*follow_ups]

  objections_per_turn:
    title: Objections
    description: Follow-up turns in which the person complained or corrected the model.
    family: experience
    better: lower
    unit: rate
    numerator: objections
    denominator: reactions
    requires: [*follow_ups]

  tokens:
    title: Tokens
    description: Tokens per session, among sessions that log their usage.
    family: cost
    better: lower
    unit: count
    numerator: tokens
    denominator: has_tokens
    requires:
      - column: has_tokens
        per: model
        hint: Log input_tokens and output_tokens.

  turns:
    title: Turns
    description: A person's turns per session with a person.
    family: cost
    better: lower
    unit: count
    numerator: attended_turns
    denominator: has_attended_turns
    requires:
      - column: has_attended_turns
        per: model
        hint: Log each of a person's turns as a user event.

  commands:
    title: Commands
    description: Shell commands per session.
    family: cost
    better: lower
    unit: count
    numerator: commands
    requires:
      - column: commands
        per: board
        hint: Log each shell command as a tool_call event with its command.
      - column: tool_calls
        per: model
        hint: Log this model's tool calls.

  wait_seconds:
    title: Wait
    description: Seconds that a person waited for the model, per turn that could be timed.
    family: cost
    better: lower
    unit: seconds
    numerator: wait_seconds
    denominator: waits
    requires:
      - column: waits
        per: model
        hint: Log a time on people's turns and on replies.

  cost:
    title: Cost
    description: Dollars per session, among sessions whose cost is known.
    family: cost
    better: lower
    unit: usd
    numerator: cost
    denominator: has_cost
    requires:
      - &costs
        column: has_cost
        per: model
        hint: Log cost_usd on replies.

  cost_per_success:
    title: Cost per success
    description: Dollars spent, on failures too, for each success, among sessions with a verdict.
    family: cost
    better: lower
    unit: usd
    numerator: graded_cost
    denominator: graded_success
    requires: [*costs, *enough_verdicts, *own_verdicts]

# A score is a weighted mean of one family's rates, taking 1 - rate where lower is better.
# Weights are scaled to sum to 1 over the parts that have data; 0 removes a part.
scores:
  reliability:
    title: Reliability
    description: How often calls go through, errors are put right and nothing is put at risk.
    family: capability
    weights:
      shell_error_rate: 0.3
      tool_error_rate: 0.2
      api_error_rate: 0.2
      unrecovered_rate: 0.2
      hazard_rate: 0.1

  steerability:
    title: Steerability
    description: How seldom a follow-up turn has to correct the model or repeat an instruction.
    family: experience
    weights:
      correction_rate: 0.5
      repeat_rate: 0.2
      error_repetition_rate: 0.2
      over_correction_rate: 0.1

  satisfaction:
    title: Satisfaction
    description: Praise given and complaints spared, per follow-up turn. A neutral turn scores one half.
    family: experience
    weights: {praise_rate: 0.5, complaint_rate: 0.5}
