# The demo's story. It opens two weeks before the world of world.yaml, whose days are its last four
# weeks. Every model, price and effect here is fictional.

sessions: 6000
# With fewer sessions, the opening week could rank no one and decide no canary.
min_sessions: 4000

# In the week before the opening, people choose their own model.
habits_part: 0.15  # of all sessions

opening:
  start: 2026-08-24T00:00:00Z
  days: 7
  part: 0.2
  # The router's shares.
  shares:
    alder-pro: 0.45
    hazel-flash: 0.15
    tamarack-70b: 0.10
    rowan-2: 0.10
    sorrel-mini: 0.10
    larch-8b: 0.10

# It is launched after that week, to succeed the incumbent.
newcomer: juniper-3

open_weights: [tamarack-70b, larch-8b]

# A cheap model is tried on a quarter of the leader's traffic.
incumbent: alder-pro
candidate: hazel-flash
candidate_traits:
  share: 0
  lift: {coding: -0.23, work: -0.22, chat: -0.16}
  slips: 0.21
  api_errors: 0.01
  corrected: 0.48
  praised: 0.08
  resented: 0.58
  output_tokens: 170
  tokens_per_second: 260
  input_price: 0.08
  output_price: 0.25

# The logs come in these deliveries, each on a Monday. It holds the sessions that began before that
# day and were in no earlier one. A torn one has a single day's, with the end of each record lost.
deliveries:
  habits: 2026-08-24
  opening: 2026-08-31
  launch: 2026-09-14
  torn: 2026-09-21
  last: 2026-09-28
