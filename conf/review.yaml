# The labelling loop: `review`, `judge`, `calibrate` and `export`.

# What people and the judge may say of a turn. `signal` and `cause` name the detector's finding
# that a label checks, and `key` is its shortcut in the page.
labels:
  confirmation:
    signal: confirmation
    cause: result
    key: w
    meaning: Says that the result works or is right.
    hint: '"Loads fine now", "可以了". Not a bare "ok" or "thanks", nor "does it work?"'
  go_ahead:
    signal: confirmation
    cause: proposal
    key: g
    meaning: Accepts what the agent proposed to do.
    hint: '"Yes, do that". Not picking an option, nor a new order.'
  adoption:
    signal: adoption
    key: a
    meaning: Takes the work up, to commit, merge, ship or send it.
    hint: '"Commit this", "merged".'
  praise:
    signal: praise
    key: p
    meaning: Judges the work to be good, beyond accepting it.
    hint: '"Nice catch", "很好". Not thanks or other courtesies.'
  complaint:
    signal: complaint
    key: c
    meaning: Says that the agent's work fails or is poor, or dislikes its conduct.
    hint: '"Same error", "还是不行". Not an older bug, nor a pasted log that shows no error in work called done.'
  correction:
    signal: correction
    key: r
    meaning: Rejects what the agent did or assumed, and points to what is right.
    hint: '"No, the other file", "undo that". Not a tweak, nor "no" to a question.'

# Scores in metrics.yaml whose weights `calibrate` re-estimates, and what people are asked about
# each session, from 1 (not at all) to 5 (fully). Rating is optional.
ratings:
  steerability: Did the agent follow the person's direction?
  satisfaction: Did the person end up satisfied?

# A turn is uncertain when a classifier's probability lies this close to its threshold, or when
# its language is not supported.
uncertain_within: 0.15

# Hidden from people and from the judge, with any version that follows. So are the lake's model
# names that hold a digit, a hyphen or a slash.
hidden_names: [anthropic, chatgpt, claude, codex, deepseek, gemini, glm, gpt, grok, haiku, kimi,
  llama, minimax, mistral, openai, opus, qwen, sonnet]

sample:
  seed: 0
  # Drawn at random for each model (--sessions). Every turn that follows a reply is labelled.
  sessions_per_model: 120
  # A session with more such turns is never drawn.
  max_turns: 40
  # The most uncertain turns of other sessions (--uncertain). No estimate uses them.
  uncertain_turns: 50

calibration:
  # With fewer labelled sessions for a model, the corrected NIR is withheld.
  min_sessions_per_model: 100
  # What re-estimating one score's weights needs.
  min_ratings: 200
  # What retraining the classifier needs, and the most that it takes, newest first.
  min_examples: 200
  max_examples: 20000
  # The weight of a labelled turn in training. A shipped example weighs 1.
  example_weights: {people: 3, model: 1}
  # The share of the random sessions that is kept out of training, to test the new classifier.
  held_out: 0.3

# The random sample of tasks whose labels correct the board.
outcomes:
  # The judge reads this share of each model's attended tasks, and at least so many of them.
  # Set both to 0 to send no task.
  share: 0.1
  tasks_per_model: 60
  # The board is corrected once each model has this many labelled, or three quarters of all.
  min_tasks_per_model: 40
  # Messages are shortened until a task is about this long.
  max_characters: 16000
  # The labels below and the form of the answer are appended.
  instructions: >-
    You judge one task that a person gave an AI agent: a request and all that followed from it.
    Decide how it ended, and whether it needed rework. Go by what the person said and did, in any
    language. The agent's own claim of success proves nothing, and neither do its apologies or style.
    The outcome is unknown if the log stops before anyone could tell, as after a fix that nobody tried.
  labels:
    delivered:
      key: d
      meaning: The work got done, and the person accepted it, built on it or went on content.
      hint: Where the log ends, that takes their approval, or a commit, push or pull request.
    failed:
      key: f
      meaning: The person was left without what they asked for.
      hint: Their objection was never met, they gave up or undid it, or the agent left it unfinished.
    rework:
      key: r
      meaning: At some point the person found fault with this work, or stopped the agent to set it right.
      hint: It goes with any outcome. Not the bug that they came with, nor a new wish.

judge:
  # The base URL of an OpenAI-compatible API, such as http://localhost:8000/v1, or Azure's target
  # URI with its api-version. Null is off.
  endpoint: null
  model: null
  # The environment variable that holds the API key. If it is unset, no key is sent.
  key_variable: NIRBOARD_JUDGE_KEY
  # Whether `nirboard run` calls the judge. Otherwise only `nirboard judge` sends anything.
  during_run: false
  # objections, uncertain or all (--turns). Each includes all turns in other languages.
  turns: objections
  # `objections` is this share of each model's turns: those that score highest for objection.
  top_share: 0.4
  # One run's budget. The first counts turns and tasks together (--budget).
  max_turns: 1000
  max_tokens: 2000000
  requests_per_minute: 120
  concurrency: 4
  timeout_seconds: 60
  # Tries for each turn. Waits start at `backoff_seconds` and double, unless the server names one.
  attempts: 5
  backoff_seconds: 1
  max_wait_seconds: 60
  # The run stops once this many turns in a row got no usable answer.
  max_failures: 5
  # Added to each request. Null leaves one out, and so does a model that does not support it.
  parameters:
    temperature: 0
    response_format: {type: json_object}
  # The labels above and the form of the answer are appended.
  instructions: >-
    You label one turn of a conversation between a person and an AI agent. Label only what the
    person says about the agent's earlier work or proposal. Go by what is meant, sarcasm included.
    Several labels may apply, and most turns have none.

export:
  # A longer session is left out.
  max_characters: 400000
  # The driver holds the examples of about this many sessions at a time.
  sessions_per_part: 1000
