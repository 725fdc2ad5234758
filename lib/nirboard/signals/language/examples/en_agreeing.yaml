# Model-written and model-labelled. benchmarks/README.md has the label guide.
replies: |
  I've updated the handler and the tests pass.
  Here is the new draft.
  The change is in place. Let me know if you'd like anything adjusted.
  Fixed. The cause was a stale cache. Want me to add a test for it?
  That should take care of it. Try again and tell me what you see.
  Summary: three files changed, no new dependencies.
  I rewrote the section and tightened the ending.
groups:
  - labels: [confirmation]
    cause: result
    turns: |
      works now
      ok that worked
      it works! now let's add the delete button
      That worked. Next I want to tackle the search page.
      yep, working
      its working now, thanks
      Okay it's working. Can you clean up the debug logs?
      seems to be working now
      ok seems fine now
      that did it
      that did the job, cheers
      fixed, thank you
      yes that fixed the problem
      the error is gone
      warning's gone now. what about the lint step
      no more crashes
      no complaints from the compiler now
      the build went through
      deploy succeeded, site is up
      ok the server starts now. how do I seed the db?
      I can log in now
      I'm in. Now I need to change my password
      ok I see the data in the dashboard now
      I see it now, thanks
      now I get the right output
      got the expected result this time
      tests are passing on my side too
      all tests passed. let's move on to phase 2
      CI went green
      pipeline is happy again
      e2e suite passes locally and in staging. please update the task list
      verified manually, behaves as expected
      I tested it and everything is in order
      just tried it, all good
      tried with three different files and they all imported correctly
      checked the output, it matches
      the numbers line up with the bank statement now
      figures agree with finance's sheet
      the formula gives the right total
      looks good
      looks good to me, moving on
      Looks right. Add the same to the mobile view.
      that looks correct now
      this looks fine. now do the footer
      lgtm
      LGTM, thanks
      ok this is what I wanted
      yes, exactly like that
      that's it, that's the layout I was after
      there we go
      there it is!
      bingo
      finally! it renders
      success, the webhook fired
      we have liftoff, the container is running
      it's alive
      up and running
      back to normal now
      everything is back online
      problem solved
      sorted, ta
      all set on this one
      good, that's resolved. Next bug: the date picker
      Good. That part is done, now the API.
      ok good, the modal closes properly now
      the animation is smooth now
      alignment is right now
      the colours are correct now, leave them
      dropdown behaves itself now
      the memory leak seems to be gone, it's been flat for an hour
      hasn't crashed since
      it doesn't freeze anymore
      I don't get the error any more
      not seeing the duplicate rows anymore
      no issues so far after the restart
      ran without errors
      ran clean
      the script finished and the files are all there
      migration applied fine
      installed ok this time
      email came through
      got the notification on my phone, so that's working
      pdf opens fine now
      images are loading now
      the page loads again
      after clearing the cache it works
      restarting did it, thanks
      you were right, it was the env var. works now
      the second option worked for me
      confirmed, the fix holds in production
      I can confirm the bug is fixed
      can confirm it's ok on windows
      that solved my problem
      this answers my question
      ok that's better
      better now
      That's better. Now make the title bold.
      yeah this version is fine
      this draft is good to go
      the summary is accurate, thanks
      translation checks out, my colleague read it
      the wording is fine now
      good enough, let's keep it
      that'll do
      this will work for us
      happy with this
      I'm happy with the result, no further changes
      it wokrs now
      wroking now thx
      ok workd
      looks gud
      yess its fixed
      ok cool it runs. whats next on the list
      Alright, login and logout both work. Now I'd like to add password reset, with an email that expires after an hour.
      OK the sync ran end to end and I see 214 records in the table, which is right. Let's write this up in the readme.
      So I pulled the branch, ran the setup and opened the app. Everything came up. Can you now add a health endpoint?
      I ran it:\n```\n12 passed in 0.8s\n```\nso we're good
      the preview deploy is fine too, I clicked through all the pages
      both endpoints return 200 now
      latency dropped to 80ms, so the index did its job
      hotkeys work. add them to the help screen
      drag and drop works
      filtering works as expected. sorting next
      dark mode is ok now
      steps 1-3 went fine, what's step 4
      that command worked, here is the output. what now?
      the test passes now, please mark it as done
      it's showing up correctly
      it connects now
      the changes are working as intended. Next, a new feature: bulk export.
      The last change worked correctly. Now I need the same behaviour on the library page.
      checked everything and it all seems in order
      nothing else is broken, we're done here
      all three cases behave now
      good news, the job completed overnight
      we're good now
      ✅ works
      Does it work now? => it does
      Did that fix it? => yep
      Is the page loading for you now? => yes it is
      Is this what you had in mind? => yes, that's it
      Can you check whether the icon appears? => yeah it's there
      Let me know if the build passes. => it passed
      Do you still get the error? => no, it's gone
      Is it still slow? => nope, fast now
  - labels: [confirmation]
    cause: proposal
    turns: |
      Shall I go ahead with this? => yes
      Want me to apply the patch? => yes please
      Should I implement it? => yep
      Would you like me to add tests? => yeah add them
      Do you want me to continue with the refactor? => sure
      Shall I make these changes? => y
      Want me to fix the other two as well? => yes fix them
      Should I remove the dead code? => yes, remove it and update the docs
      Would you like me to create the migration? => please do
      I can write a script for that if you want. => yes that would help
      I can turn this into a table if you like. => that'd be great
      Want me to draft the reply? => that would be perfect, thanks
      Shall I start with step one? => yup, start there
      Here's my plan. Does it look right? => looks good, go ahead
      Here is the proposed structure. => sounds good
      I propose we move validation to the server. => sounds good to me, let's do it
      I suggest a retry with backoff. => ok do that
      I recommend option B. => agreed
      I recommend pinning the version. => agree, pin it
      My suggestion is to split the file. => makes sense, go for it
      The plan has four phases. => plan looks fine. begin with phase 1
      We could cache the response. => ok let's try that
      One approach is a feature flag. => yeah let's go with that
      I'd use a queue here. => fine by me
      I'd rename it to fetchUser. => works for me
      Shall I proceed? => proceed
      Ready to implement when you are. => go
      Ready to start? => let's go
      May I delete the old branch? => yes go ahead
      OK to overwrite the file? => yeah thats fine
      Should I open the PR? => do it
      Want me to run the migration? => go for it
      Do you approve this design? => approved
      I think we should drop support for v1. => I agree. Make the change and note it in the changelog.
      I can do both if you want. => yes do both
      Want me to look into the flaky test? => yes, and check the timeout while you're there
      Should I use the existing helper? => yes exactly
      So you want it grouped by month, correct? => correct
      You mean the staging bucket, right? => right, that one
      Shall I add logging? => sure why not
      Would you like a shorter version? => yes pls
      Want me to keep going? => yeah keep going
      I could also add an index. => ok add it
      I can make it configurable. => yes lets do that, default to 30s
      Proposed: merge the two services. => I'm on board
      Proposed schedule is above. => that schedule suits me, book it
      I would go with Postgres. => alright, go with your recommendation
      These are my suggested edits. => accept all of them
      I have three suggestions. => let's implement all of your suggestions
      Here's how I'd approach it. => ok, implement the plan
      Here's the outline. => outline is good, write it up
      Shall I? => absolutely
      Should I revert to the simpler version? => yes please revert
      Do you want me to stop the server? => yes stop it
      Shall I retry? => yea try again
      Want me to handle the error case too? => definitely
      I can take care of it now. => be my guest
      I suggest we postpone the rest. => deal
      Does this plan work for you? => it does, carry on
      Should I apply it everywhere? => yes, everywhere. and run the tests after
      I'd like to restructure the module first. => you have my go-ahead
      I propose the following changes. => green light
      Shall I commit? => yes
      Want me to set that up? => ys please
      Should I do it this way? => yes. keep the old function as a wrapper, though, since two other teams import it
      Any objections? => none, go on
      Is that acceptable? => that's acceptable
      I suggest starting with the backend. => ok sounds like a plan
      Want me to add it? => 👍
      I can implement either. I lean to the first. => I'm fine with that approach
      Questions: 1. keep the flag? 2. add docs? => 1. yes\n2. yes go ahead
      yes, please proceed with the implementation
      yes let's do that
      ok go ahead
      sure, give it a shot
      sounds reasonable, make it happen
      yeah I think that's the right call, do it
      agreed on all points
      yes, that's the right approach
      Yes please! And add a note to the docs.
      yep, let's fix those
  - labels: [confirmation, praise]
    cause: result
    turns: |
      perfect, works now
      Awesome, that worked!
      great, it's working. now the settings page
      Excellent! All tests pass.
      works like a charm
      works perfectly, thank you so much
      nice, that fixed it
      amazing, first try
      brilliant, the chart is exactly what I wanted
      this works great. can we add a legend?
      It works beautifully
      wow, it runs and it's fast. great job
      sweet, I can see the records now
      fantastic, the bug is gone
      you nailed it, exactly right
      Perfect! That's exactly what I needed.
      looks great, and everything works
      superb, deploy went through
      yes!! it works, you're the best
      great work, the import ran with no errors
      lovely, that's sorted
      nice one, no more warnings
      woohoo, green across the board. well done
      this is working really well now
      incredible, it went from 40s to 2s
      the fix works and the code is much nicer too
      Great, the page looks right now. Next let's do the checkout.
      legend, that did the trick
      flawless. numbers match
      spot on, great job
      omg it finally works thank you!!! amazing
      perfect, the email sends now. please commit
      Very good, the changes all work as I hoped.
  - labels: [confirmation, praise]
    cause: proposal
    turns: |
      I suggest a lookup table. => great idea, do it
      Here's the plan. => love this plan, go ahead
      Shall I do it that way? => yes, that's a really smart approach
      I propose splitting by tenant. => excellent suggestion, let's go with it
      Want me to add a dry run? => ooh good idea, yes
      This is the outline. => perfect, please proceed
      We could reuse the parser. => good thinking. yes do that
      Here's the design. => this plan is great. start on step 1
      I recommend the hybrid. => brilliant, let's do that
      Should I add a fallback? => good call, add it
  - labels: [praise]
    turns: |
      great job
      Nice work!
      Perfect
      perfect!
      Perfect.
      good catch
      nice catch, I missed that
      well spotted
      Awesome. Now add a footer.
      Great! Next, the profile page.
      perfect. now let's write the docs
      Excellent, let's move on to the next task
      nice. can you also do the tablet layout?
      beautiful
      love it
      I love this
      I really like how you structured this
      I like it a lot
      this is great
      this is really good stuff
      This is fantastic, thank you!
      that's a really clear explanation
      super helpful, thanks
      very helpful answer
      you explained that better than my professor
      best answer I've had on this
      wow
      wow, that's impressive
      whoa, that's neat
      that's clever
      clever trick with the bitmask
      very elegant
      so clean
      much cleaner, I like it
      way better than before
      huge improvement
      that's a big step up from the last draft
      you're a genius
      you rock
      you're really good at this
      you are a star
      you just saved me hours
      lifesaver
      kudos, that was a tricky one
      hats off
      bravo
      10/10
      A+ work
      top notch
      outstanding analysis. can you turn it into slides?
      thorough review, thank you. let's take the items one at a time
      solid write-up
      good point, I hadn't considered time zones
      great question. We have about 200 users.
      good thinking on the cache key
      the design looks gorgeous
      the new homepage looks amazing
      this looks so professional
      looks awesome! one more thing, add the logo
      the tone is just right, really warm
      that opening line is killer
      haha that's hilarious, give me another
      this poem is lovely
      what a great summary
      I'm impressed
      genuinely impressed by how fast you found that
      I'm blown away
      couldn't be happier with it
      exceeded my expectations
      not bad!
      pretty good actually
      that's dope
      this slaps
      cool, that's really nice
      very cool
      🔥🔥
      👏 nicely done
      gr8 work
      awsome thanks
      prefect, thank you
      excelent!
      we make a good team
      great progress today. let's write down where we are
      Really nice refactor. While you're in there, could you rename the config module?
      ok this is really coming together, I like the direction
      the examples you picked are excellent
      I appreciate how careful you were with the edge cases, that's quality work
      you did that better than I would have
      good stuff
      good job on the tests. now the docs
      masterpiece
      that's a thing of beauty
      never seen it explained so well
      sharp observation
  - labels: [praise, correction]
    turns: |
      nice, but I meant blue
      great work, but use the staging url, not prod
      love it, except it should be Dr. Rao, not Mr.
      this is really good, but I wanted it in first person
      awesome. though put the old title back
      good job, but don't touch the lockfile, revert that part
      very nice! only it's for Tuesday, not Thursday
      looks amazing but I asked for three columns
      clever, but no, we can't use eval. use a parser instead
      great start. However the audience is kids, not teachers
  - labels: [praise, complaint]
    turns: |
      looks beautiful but the buttons don't do anything
      great design, sadly it crashes on submit
      love the idea, but the numbers are off
      nice animation! it stutters badly on my phone though
      Excellent write-up, but two of the links are dead
      really good progress, but the search is still broken
  - labels: [confirmation, complaint]
    cause: result
    turns: |
      the header is fixed but the footer still overlaps
      login works now, but logout throws an error
      ok it builds, but the page is blank
      that fixed the first error. now I get a different one
      It runs now, however the output is wrong
      saving works. loading doesn't.
      the tests pass but the app still crashes on launch
      works in chrome, broken in safari
      A is fine now, B still fails
      the colours are right now but the text is cut off
      good, the import goes through. but half the rows are duplicated
      ok the popup appears now, but I can't close it
      it works but it's painfully slow
      item 1 and 2 are fixed. item 3 is not.
      better, but the image is still blurry
      the error's gone, but now nothing gets saved
      Sorting works correctly. The filter, on the other hand, returns nothing.
      deploy worked, though the styles are missing in prod
      I can connect now but every query times out
      local is fine now, CI still red
  - labels: [confirmation, correction]
    cause: result
    turns: |
      works, but use a constant instead of the magic number
      that's working. the label should say Save, not Submit
      ok it runs. I wanted it in the utils folder though, not in main
      the table is right, but drop the extra column you added
      looks good, except put the date back where it was
      fine now, but I meant for this to apply to admins only
      Good. But don't hardcode the path, read it from the env
      the fix works but revert the formatting changes
  - labels: [confirmation, correction]
    cause: proposal
    turns: |
      Shall I add it to the base class? => yes, but in the mixin, not the base class
      I plan to use Redis and add a cron job. => ok go ahead, but no redis, use the db
      Here is the plan. => plan is fine except step 3, we don't want a new table
      I'll write it in JS, ok? => yes do it, but typescript rather than js
