# The planted truth. Every model, price and effect here is fictional.

start: 2026-09-01T00:00:00Z
days: 27

habits:
  languages: {en: 0.88, zh: 0.12}
  sessions_per_person: 70
  rated: 0.03       # attended sessions with a logged outcome or rating
  scripts: 0.2      # sessions that a script opens and nobody answers
  loyalty: 0.5      # where people choose, sessions in which they take their favourite unthinkingly
  tasks: 2.0        # in the average attended session
  struggle: 0.5     # corrections are this much rarer in a good session, and commoner in a bad one
  ease: 0.14        # a user moves the chance of success by up to this much with every model,
  taste: 0.06       # and by up to this much more with each one
  follow_ups: 0.28  # replies that draw a neutral question about the result
  setbacks: 0.14    # steps that first meet a red test, an empty search or a broken environment
  leaks: 0.04       # requests that hold a secret; as many tasks touch one with a tool

# share       the chance that the router picks the model, or a person who has no reason to
# lift        what it adds to each scenario's chance of success
# slips       shell commands that fail through its own fault
# api_errors  requests that fail
# corrected   replies that the person corrects before the ending
# praised     good endings with praise, where the ending allows it; resented: bad ones, a complaint
# prices      US dollars per million tokens
models:
  juniper-3:
    share: 0.20
    lift: {coding: 0.14, work: 0.11, chat: 0.06}
    slips: 0.055
    api_errors: 0.016
    corrected: 0.05
    praised: 0.30
    resented: 0.30
    output_tokens: 340
    tokens_per_second: 55
    input_price: 4.0
    output_price: 20.0
  alder-pro:
    share: 0.24
    lift: {coding: 0.04, work: 0.06, chat: 0.11}
    slips: 0.105
    api_errors: 0.004
    corrected: 0.21
    praised: 0.42
    resented: 0.20
    output_tokens: 260
    tokens_per_second: 80
    input_price: 2.5
    output_price: 12.0
  tamarack-70b:
    share: 0.14
    lift: {coding: 0.07, work: -0.02, chat: -0.05}
    slips: 0.03
    api_errors: 0.028
    corrected: 0.25
    praised: 0.16
    resented: 0.38
    output_tokens: 420
    tokens_per_second: 65
    input_price: 0.6
    output_price: 1.8
  rowan-2:
    share: 0.18
    lift: {coding: -0.03, work: 0.03, chat: 0.01}
    slips: 0.135
    api_errors: 0.008
    corrected: 0.23
    praised: 0.35
    resented: 0.46
    output_tokens: 220
    tokens_per_second: 95
    input_price: 1.5
    output_price: 7.5
  sorrel-mini:
    share: 0.13
    lift: {coding: -0.08, work: -0.06, chat: -0.03}
    slips: 0.08
    api_errors: 0.002
    corrected: 0.30
    praised: 0.23
    resented: 0.34
    output_tokens: 150
    tokens_per_second: 170
    input_price: 0.3
    output_price: 1.2
  larch-8b:
    share: 0.11
    lift: {coding: -0.14, work: -0.12, chat: -0.10}
    slips: 0.17
    api_errors: 0.012
    corrected: 0.33
    praised: 0.10
    resented: 0.55
    output_tokens: 190
    tokens_per_second: 210
    input_price: 0.1
    output_price: 0.3

# An ending is a sequence of beats. Its weight counts among the endings that log a verdict, or else
# among those that do not. The verdict of a good one must be good: the last outcome decides, else
# the last rating. A beat that ends in ? happens at the model's own rate.
# proposals  tasks that open with a plan; adoptions: those adopted before the next task begins
scenarios:
  coding:
    share: 0.8
    success: 0.44
    proposals: 0.25
    adoptions: 0.45
    good_endings:
      praise? passed: 40
      adoption passed: 8
      failed correction passed: 3
      down passed: 1
      praise? up: 14
      thanks late_up: 9
      confirmation: 3
      adoption: 14
      silence: 5
    bad_endings:
      complaint? failed: 40
      confirmation failed: 2
      complaint? down: 13
      complaint? late_down: 7
      correction complaint?: 8
      confirmation retraction: 3
      thanks: 8
      silence: 19
  work:
    share: 0.1
    success: 0.54
    proposals: 0.20
    adoptions: 0.3
    good_endings:
      praise? passed: 20
      praise? up: 33
      down correction up: 3
      praise? late_up: 18
      confirmation: 12
      adoption: 14
      thanks: 10
    bad_endings:
      complaint? failed: 18
      complaint? down: 26
      thanks late_down: 3
      complaint? late_down: 10
      correction complaint?: 8
      confirmation retraction: 2
      thanks: 12
      silence: 21
  chat:
    share: 0.1
    success: 0.63
    proposals: 0
    adoptions: 0
    good_endings:
      praise? up: 50
      confirmation up: 6
      thanks late_up: 22
      confirmation: 8
      thanks: 14
    bad_endings:
      complaint? down: 36
      complaint? late_down: 14
      correction complaint?: 8
      thanks: 17
      silence: 25
