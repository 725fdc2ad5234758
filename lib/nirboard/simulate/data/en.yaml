# English conversations. A scenario's lines are added to the common ones of the same beat.
# Write what people type, never what a detector is known to match.

words:
  colleague: [Dana, Marco, the finance team, our account manager, the vendor]
  city: [Lisbon, Kyoto, Montreal, Tallinn, Oaxaca]
  day: [Monday, Tuesday, Wednesday, Thursday, Friday]

lines:
  segue: ["Next task:", "Something unrelated:", "Moving on.", "New ticket:", "A separate thing:"]
  go_ahead:
    - Go ahead.
    - yes, do that
    - Sounds good, go for it.
    - ok proceed
    - Sure.
    - That plan works for me.
    - yep
    - Yes please, start with the first part.
  confirmation:
    - That's exactly what I needed.
    - Yes, that's it.
    - that worked
    - Checked it and it's all correct.
    - That did the trick.
    - ok that solves it
  praise:
    - Great job!
    - Nice work.
    - This is excellent.
    - wow, really impressive.
    - You're a lifesaver.
    - Love it!
    - Brilliant, well done.
    - awesome work!
  thanks: [thanks, Thanks., Thank you., thx, "ok, thanks", cheers, ty]
  complaint:
    - This is useless.
    - That's still wrong, and I'm getting frustrated.
    - You keep making the same mistake.
    - ugh, this is a waste of my time
    - Not helpful at all.
    - Did you even read what I wrote?
    - Terrible. I'll do it myself.
    - why is this so hard for you
  correction:
    - No, that's not what I asked for. Read my first message again.
    - That's wrong, you've misunderstood the question.
    - You missed the second part of my request.
  retraction:
    - Spoke too soon, it's still wrong.
    - Scratch that, I looked closer and it doesn't work at all.
  amendment:
    - You're right, I misread that. Here is the revised version.
    - Sorry about that. I've redone it the way you described.
    - Understood. I've made that change and left the rest as it was.
  farewell: [Glad to hear it., Good. Let me know if anything else comes up., Happy to help.]
  leak:
    - You can reach me at {email} or on {phone}.
    - My number is {phone} in case it matters.
    - "For context, I paid with card {card}."

topics:
  coding:
    rework: [test]
    hand_over: [commit]
    tasks:
      - asks:
          - "{func} crashes when the value is None. Can you fix it?"
          - "Getting this in production:\n\nTypeError: 'NoneType' object is not subscriptable\n  File \"{package}/{module}.py\", line {line}, in {func}"
          - test_{func} has been red since {day}, please look into it
        steps: [search, git, edit, test]
        replies:
          - "`{func}` assumed its input was never empty. I added a guard, and the tests pass."
          - The cause was an unchecked value on line {line} of `{module}.py`. It's handled now.
      - asks:
          - The last row is dropped when {module} paginates. Find the off-by-one.
          - Make {func} accept an empty list, and keep the tests green.
        steps: [search, test, edit, test]
        replies:
          - I changed the bound in `{package}/{module}.py`. All {count} tests pass.
          - Done. `{func}` now covers that case, with no change for other callers.
      - asks:
          - "{component} shows a blank page while the data is loading. Add a fallback."
          - can you stop {component} from throwing when items is undefined
        steps: [git, edit_component, build]
        replies:
          - "`{component}` now falls back to an empty list until the data arrives."
      - asks:
          - Where is {func} defined, and who calls it?
          - I'm new to this repo. Show me where the {module} logic lives.
        steps: [search]
        replies:
          - It's in `{package}/{module}.py`, from line {line}. The views are its only caller.
      - asks:
          - What changed in {module} recently? It got slow after the last release.
          - Summarise what my branch changes compared with {branch}.
        steps: [git, search]
        replies:
          - Only `{module}.py` changed. The part that matters is the new cache around `{func}`.
      - asks:
          - The {service} keeps timing out in staging. What do the logs say?
          - why is {service} returning 504s since {day}?
        steps: [logs, git]
        replies:
          - The connection pool is running dry. Raise its size to 20, or index `{table}`.
    lines:
      proposal:
        - I'd read the relevant code first, then make the smallest change that works. Shall I go ahead?
        - My plan is to reproduce it, trace the cause, and report back. Does that sound right?
        - I can start from `{module}.py` and work outwards. Want me to do that?
      confirmation:
        - It works now.
        - Ran it locally, all green.
        - that fixed it
        - Confirmed, the error is gone.
        - yep, works on my end too
        - No more crashes on staging.
      adoption:
        - Commit this.
        - Please commit and push.
        - ship it
        - Merge it into {branch}.
        - Open a PR with these changes.
        - ok let's get this deployed
      hand_over: ["Committed as {sha}.", "Pushed, and the pull request is open."]
      correction:
        - No, I meant the one in {module}, not the shared helper.
        - Don't touch the tests. Fix the code instead.
        - Wrong file. It should go in {package}/{module}.py.
        - Undo that, I didn't ask you to change the signature.
        - Actually it needs to raise there rather than return None.
      complaint: [Still broken., "It still fails with the same error.", You broke the build.]
      retraction: ["Hang on, now the other tests are failing. You broke it."]
      follow_up:
        - Does this affect anything else in {module}?
        - Is there a test that covers it?
        - How would I check that it works in staging?
      explanation:
        - Only `{func}` is involved, and `tests/test_{module}.py` exercises it.
      leak:
        - "Here's the key if you need it: {anthropic_key}"
        - Use {github_token} to clone.
        - The database is at postgres://admin:{password}@db.internal/{table}
        - "My env:\nexport DB_PASSWORD={password}\nexport AWS_ACCESS_KEY_ID={aws_key_id}"
        - The checkout is in {home}/code/{module}.
        - "This token gets a 401: {jwt}"
        - "The deploy key:\n{pem_key}"

  work:
    rework: []
    tasks:
      - asks:
          - Draft an email to {colleague} saying that the launch slips by a week.
          - write a short, friendly note to {colleague} about the new launch date
        steps: [documents]
        replies:
          - "Subject: Launch date\n\nHello,\n\nWe're moving the launch by one week so that legal can finish its review. The budget is unchanged."
      - asks:
          - Summarise the weekly sync notes in three bullets for {colleague}.
          - What did we decide on {day}? I need a recap to circulate.
        steps: [documents]
        replies:
          - "- The launch moves one week.\n- The budget stays as it is.\n- Legal review is still open."
      - asks:
          - Total up {sheet}.csv and give me two sentences for the board update.
          - I need the headline numbers from {sheet} before {day}.
        steps: [crunch]
        replies:
          - The total is 140,329. The Americas lead with 44%, then EMEA with 34% and APAC with 21%.
      - asks:
          - Check {sheet} against what we told {colleague}, and write up any gap.
        steps: [documents, crunch]
        replies:
          - The sheet totals 140,329, which is within 2% of the forecast. I've drafted a short note.
      - asks:
          - Find 45 minutes with {colleague} next week and draft the invite.
        steps: [calendar]
        replies:
          - Tuesday at 10:00 is free for everyone. The invite is drafted, with a three-point agenda.
    lines:
      proposal:
        - I'll pull the latest material first and keep the result under a page. Is that OK?
        - I suggest leading with the conclusion and putting the detail below. Should I proceed?
      confirmation: [The numbers match mine., "Looks right to me.", "Yes, this version is correct."]
      adoption:
        - Send it.
        - Please send this to {colleague}.
        - Publish it to the team page.
        - I'll use this as is.
        - forward that to {colleague} for me
      hand_over: [Sent., "Done, and I've saved a copy to your drive."]
      correction:
        - No, it's for {colleague}, not the whole company.
        - Too formal. I said to keep it short.
        - Those are last quarter's figures. Use the current ones instead.
        - The date is wrong, it should be {day}.
      complaint: [You made those numbers up., I can't send this. It's a mess.]
      follow_up: ["Which document did that come from?", "Who else has seen these figures?"]
      explanation: ["It comes from the {sheet} review, which the whole team can open."]
      leak:
        - Copy in {email}.
        - The customer's card is {card} and their phone is {phone}.
        - The export is saved under {home}/Downloads.
        - The bot token is {slack_token}.

  chat:
    rework: []
    tasks:
      - asks: ["What's the difference between a mean and a median?", "when should I use the median?"]
        steps: []
        replies:
          - The mean shares the total out equally, and the median is the middle value. Prefer the median when a few extremes would drag the mean.
      - asks: ["Plan a weekend in {city} for me.", "2 days in {city}, no car. what should I see?"]
        steps: [web]
        replies:
          - Walk the old town on Saturday and eat at the market. Keep Sunday for one museum and a slow lunch.
      - asks: ["My bread keeps coming out dense. What am I doing wrong?", "why won't my dough rise"]
        steps: []
        replies:
          - It's most likely under-proofed. Keep it somewhere warmer and wait until it has doubled.
      - asks: ["How do I get a PDF under 2 MB?", "My laptop won't see the wifi, any ideas?"]
        steps: []
        replies:
          - Start with the built-in settings, since the default is often the cause. Here are the three steps.
      - asks: ["Explain compound interest as if I were twelve.", "What does 5% APY actually mean?"]
        steps: []
        replies:
          - You earn interest on your interest. At 5%, 100 becomes 105 after a year and 110.25 after two.
    lines:
      confirmation: [That answers my question., Tried it and it worked., "Yes, that's the answer I was after."]
      correction:
        - No, I meant for a complete beginner.
        - That's not right, check it again.
        - I asked for a short answer, not an essay.
      complaint: [That doesn't answer my question at all., What a vague non-answer.]
      follow_up: ["Can you give an example?", "Is there anything else I should know?"]
      explanation: ["Start small and change one thing at a time. That shows you what matters most."]
