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
  - labels: [complaint]
    turns: |
      still broken
      same error
      same thing
      it's still not working
      doesn't work
      didn't work
      that didn't help
      no change
      nothing changed
      no dice
      no luck, still 404
      nope, still there
      nope still failing
      no, it still crashes
      exactly the same result as before
      the problem is still there
      issue persists after restart
      I'm still seeing the old version
      still getting the cors error
      still nothing in the logs
      it's happening again
      the bug is back
      and it's broken again
      now it won't even start
      now the whole page is blank
      now I get a different error
      now there are two headers
      now the tests hang forever
      after your change the login stopped working
      ever since that refactor the build takes ten minutes
      your fix broke the export
      this broke something else, the cart is empty now
      it worked before you touched it
      we lost the scroll position behaviour somewhere in these changes
      I think the last edit introduced a regression
      looks like that caused a new problem with the tooltips
      I get this when I run it:\n```\nModuleNotFoundError: No module named 'x'\n```
      got an error:\nTypeError: undefined is not a function
      it says permission denied
      it says command not found when I run that
      running your script gives a syntax error on line 12
      the command you gave me fails
      when I follow those steps I end up on an error page
      compile error on the line you added
      getting a 500 from the new endpoint
      the build failed on vercel. here are the logs
      CI is red after your commit, please take a look
      tests are failing now
      3 tests fail
      the workflow failed again, see the attached log
      lint is complaining about the code you wrote
      the app crashes as soon as I open the settings
      it just spins forever
      it hangs at 90%
      it gets stuck on the loading screen
      clicking the button does nothing
      I press enter and nothing happens
      when I click on a row, the wrong item opens
      when I submit the form the page reloads and my input is lost
      when I resize the window the cards jump around
      I typed a message and never got a response
      I uploaded a file but it never shows up in the list
      I changed the setting but it keeps using the old value
      I refreshed and the data was gone
      I don't see the new tab
      I don't see any difference
      I can't find the file you said you created
      there's no such option in my menu
      that method doesn't exist
      that package isn't on npm, did you make it up?
      the link is dead
      those sources are fake
      that quote isn't in the document
      the chart is empty
      the output is just zeros
      it returns null for every user
      it prints the same line over and over
      only the first page gets exported
      it only works for the first item
      it skips the last row
      the count is off by one
      the total should be 340 but it shows 310
      I expected a list and got a string
      the percentages add up to 112
      your math is off
      the times are in the wrong timezone
      dates are showing as NaN
      the text overflows the box
      the logo is squashed
      the menu is hidden behind the map
      the text is unreadable on the dark background
      the columns don't line up
      it's not centered
      layout is all over the place on mobile
      the spacing looks weird
      that looks awful
      it looks worse than before
      this is ugly
      the font is tiny, I can barely read it
      it flickers every time I type
      sound cuts out after a second
      it's so slow now
      uses 8GB of ram, that can't be right
      you forgot the imports
      you missed two of the files
      you skipped step 4
      you left a bunch of TODOs in there
      you only did half of it
      you didn't update the tests
      you didn't actually change anything
      you said it was done but the function is empty
      you claimed the tests pass. they don't.
      you removed my comments
      you overwrote my changes!
      where did the search bar go?
      what happened to the sidebar? it's gone
      why is the table empty now?
      why is it still asking for a password
      why does it take so long now
      how come the old text is still showing
      why did you stop halfway
      what did you do to my config
      have you actually tested this?
      are you even reading my messages
      did you read the file at all
      you keep making the same mistake
      you keep repeating yourself
      you're just guessing at this point
      we've been at this for two hours and nothing works
      this is the fourth attempt and it's no closer
      we already tried that
      I'm getting really frustrated
      this is so annoying
      this is hopeless
      I give up
      forget it, I'll do it myself
      useless
      what a mess
      terrible answer
      that's a lazy answer
      not helpful
      that doesn't answer my question
      that explanation makes no sense
      I can't follow any of this, it's so confusing
      you contradicted yourself
      the summary leaves out the main finding
      the email sounds robotic
      it sounds like AI wrote it
      way too wordy
      it's generic and bland
      the translation is clumsy
      this doesn't rhyme at all
      the answer got cut off
      the formatting is messed up
      the code is a tangle of special cases
      these tests are meaningless, they assert true
      wtf
      wtf is this
      seriously?
      come on
      bruh it's still wrong
      ugh
      are you kidding me
      great, now it crashes
      oh great, more errors
      perfect, now the database is empty
      awesome, you broke the build
      nice, now I can't log in at all
      well done, you deleted the wrong folder
      wow, amazing, it's even slower
      thanks a lot, that wiped my settings
      thanks for nothing
      fantastic. another hour wasted
      just what I needed, a brand new bug
      good job breaking production
      lovely, a blank screen
      congrats, zero of the tests pass
      yeah right, "fixed"
      so much for a simple change
      genius move, now it loops forever
      I love it when the app eats my data
      stil not workign
      doesnt wrok
      sam error agian
      its borken
      not wokring
      hmm that's not showing up for me
      hm, it doesn't seem to have taken effect
      hmm, something's off, the list is in a random order
      unfortunately that fails too
      sadly no improvement
      close, but the last column is still wrong
      almost, the icon is still missing
      not quite there, it flashes and then disappears
      ok but now the scroll is broken
      ok I ran it and it errored out
      tried it, got a timeout
      I tried both and neither works
      I did all that and I'm still locked out
      I restarted the server and cleared the cache, and the styles are still not applied. Can you look again?
      The popup opens, but the values I enter are not saved. Please check the code and fix it.
      The changes did not work. The cover images are still the same size as before. Please review and try again.
      There is an issue with the last update: the page number resets whenever I switch tabs. Please investigate.
      I tested on staging. The agent replies with an empty message and the console shows a warning. Let's debug this step by step.
      We have a problem. The new job runs twice and customers got two emails each.
      I'm seeing a bunch of errors in the terminal after starting the dev server, can you take a look?
      something is wrong with the new parser, it drops everything after a comma
      it seems like the env vars aren't being picked up
      looks like the migration never ran
      seems the cache isn't being invalidated
      the test you added is flaky, it fails about one run in three
      the docs you wrote describe a flag that isn't there
      [Image #1] this is what I see, the cards are on top of each other
      see screenshot, that's not how it should look
      the file is corrupted, excel refuses to open it
      the formula returns #REF!
      the regex matches things it shouldn't
      it lets me log in with any password
      the command seems to be stuck, you've been running it for ten minutes
      you got stuck again
      that took forever and the result is mediocre
      I'm not happy with this
      I don't love it
      meh, pretty weak
      disappointing
      Does it work now? => no
      Did that fix it? => nope
      Is the error gone? => no, still there
      Can you see the button now? => I can't
      Does the page load? => not really, only the header
      Do you still see the error? => yes, same one
      Let me know if it works. => it does not
      Is that better? => not at all
  - labels: [correction]
    turns: |
      no, the other file
      no, use yarn
      no no, in the backend
      nope, I want it on the left
      not that one, the one below it
      not there, in the header
      wrong file
      wrong branch, use develop
      that's the wrong table, it's in orders_v2
      pnpm, not npm
      it's Python 3.9, not 3.12
      celsius not fahrenheit
      the meeting is on Monday, not Friday
      it's spelled Jon, without the h
      I meant the mobile menu
      I meant per user
      what I meant was a dropdown
      I mean the whole folder, not just that file
      I was talking about the second paragraph
      I was asking about the cost, not the speed
      I'm referring to the admin view
      I said three, not five
      I asked for a summary
      I only wanted you to explain it, not change it
      I just wanted a plan, don't write code yet
      I didn't ask for a rewrite, only fix the typos
      I didn't mean delete it, just hide it
      I don't want a modal. Show it inline.
      I don't want to use docker for this
      we don't need a separate service for that
      we don't use redux here
      we don't want to swallow the exception, let it propagate
      we aren't on AWS, we're on GCP
      we use tabs in this repo
      our fiscal year starts in April, so redo the quarters
      you misunderstood, the list should be sorted by date
      I think you misread, it's the input that is large
      you're looking at the old version, check the v2 folder
      you have them swapped
      it's the other way round
      the opposite, hide it when logged in
      that's not what I meant
      that's not what I'm after. think more like a timeline
      that's not how our auth works, tokens come from the gateway
      that's not true, the API does support paging
      that's incorrect, Canberra is the capital
      that isn't the cause, the port is open. look at the DNS
      not exactly. the discount applies before tax
      not quite, I want both fields on one line
      your assumption is wrong, ids can repeat
      I disagree, the check belongs in the model
      I don't think that's right. The lock is held by the caller.
      I don't think we need that abstraction, inline it
      actually it's a monorepo, so the config lives at the root
      actually no, keep the original name
      actually, that file is generated, edit the template instead
      to be clear, I want one file per customer and not one big one
      to clarify, the limit is per day
      let me clarify: only new users should see it
      let me rephrase, I need the median
      revert that
      revert the last change please
      undo
      undo what you just did
      please undo the changes to the css
      roll it back
      can you put it back the way it was
      go back to the previous version
      let's go back to the first design
      bring back the old header
      restore the function you removed
      add the comments back in
      change it back to green
      I preferred the earlier one, use that
      the first version was better, return to it
      discard all of that and start again
      scratch that approach, use a webhook
      throw that away and do it with css only
      forget the regex, parse it properly
      stop
      stop, don't run that
      wait, don't delete those
      wait wait, not in production
      hold on, that's the wrong database
      cancel that
      stop adding comments to every line
      stop using emojis
      don't change the tests
      don't create a new file, add it to the existing one
      don't hardcode it
      do not push, I only asked for a commit
      please don't use any here, give it a real type
      don't skip the test, fix it
      leave the readme alone
      leave that as it was, it's deliberate
      that was on purpose, keep it
      keep the old behaviour, just add the flag
      use fetch instead of axios
      use the existing helper instead
      instead of a new column, compute it on the fly
      instead of mocking it, can we use the real service?
      rather than a cron job let's trigger it on save
      I'd rather have it as a function than a class
      I would prefer we didn't add another library. Use what we have.
      let's not do that. keep it simple
      let's not over-engineer this, one script is enough
      no need for the fallback, take it out
      no need to create a doc for this
      that's unnecessary, remove it
      remove the extra logging you added
      get rid of the wrapper you introduced
      take out the part about pricing, I never mentioned that
      drop the try/catch, we want it to fail loudly
      it should be a POST, not a GET
      it should go in the service layer rather than the controller
      this belongs in the config, not in the code
      the title should be "Overview", not "Summary"
      shouldn't that be async? the rest of the module is
      shouldn't this go in the shared package instead?
      why not just use the built-in one?
      why a new component? we already have Card
      wait, I thought we agreed on sqlite
      didn't we decide to keep the flag?
      hmm no, I want the totals at the top
      hmm, that's more than I wanted. just the function please
      nah, too fancy, plain buttons
      only the first column, not all of them
      just the diff, not the entire file
      in English please, not Spanish
      he's my manager, not my client, so adjust the tone
      I'm the tenant, not the landlord
      I'm vegetarian, so no chicken
      I already have node installed, skip that
      the server is already running, don't start another
      there's already a util for this in lib/dates
      you don't need sudo for that
      you can't use that API, it's deprecated. use v3
      you should be editing the source, not the dist folder
      you need to run it from the frontend directory
      you're in the wrong directory
      no i ment the othr one
      not taht, the sidebar
      revret it
      OK but I wanted it to happen on hover, not on click. Please change that and leave the rest.
      Thanks, but that's for the v1 API. We migrated last month, so please base it on the v2 docs.
      Close, but the badge goes before the name, not after.
      Sorry, I wasn't clear. I don't want to replace the page, I want a second one next to it.
      Before you go on: the tasks should be done one at a time, not all at once.
      That's a workaround. I want the root cause fixed instead.
      Shall I add a new table for this? => no, reuse the events table
      Want me to mock the API? => no don't mock it, call the sandbox
      I'll rewrite it in Go, OK? => no, stay with Python
      I suggest disabling the rule. => I'd rather fix the warnings than disable it
      I propose a full rewrite. => that's overkill, patch the one function
      So you want to delete all records? => no! only the expired ones
      I assume this runs on Linux. => it's Windows actually
  - labels: [complaint, correction]
    turns: |
      I told you not to touch it, put it back
      I already said no external libraries
      I've told you three times to use the logger, not print
      again: do NOT modify the schema
      how many times do I have to say it, British spelling
      why did you delete the tests? restore them
      why did you change the colours, I only asked for the font
      why on earth would you hardcode the key? use the env var
      why are you creating new files? edit the one I gave you
      you ignored my instructions. I asked for bullet points
      you didn't follow the template, use the one in docs
      you weren't supposed to commit that
      you changed way more than I asked. revert everything but the fix
      you broke the layout, undo it
      that made it worse, go back
      this is worse. revert.
      it's broken now, roll back to what we had
      no, that's completely wrong, the rate is annual
      wrong. read the spec again, it says UTC
      this is not what I asked for at all, I wanted a CLI
      that's nothing like the mockup, the nav goes on the side
      you're not listening, I need the raw numbers
      you're overcomplicating this. one if statement is enough
      this is far too long, I said one paragraph
      too formal, I asked for casual
      this is a hack. do it properly with a migration
      that's a terrible idea, never store passwords in plain text
      stop making things up and check the actual file
      stop apologising and just fix the import
      STOP changing unrelated code
      NO. the OTHER button.
      dude, I said python not javascript
      ffs leave the config alone
      you did it again, no semicolons!
      you're still using the old endpoint, I said use /v2
      it's still blue. I asked for green
      you removed the wrong one, I meant the second
      you put it in the wrong place, it goes under settings
      don't fake the data to make the test pass, that's cheating
      you just disabled the test instead of fixing it
      the shadow looks bad, take it off
      I don't like the new layout, bring back the grid
      these names are confusing, keep the original ones
      this duplicates half of the other module, which is bad. share the code instead
      who told you to upgrade react? downgrade it
      nobody asked for a readme. delete it
      I never said the event was free, don't invent details
      read what I wrote: weekly, not daily
      you've missed the point, it's about latency and not throughput
      that doesn't work because we're on windows, give me powershell
      No, that is not correct. The button was to be moved, not duplicated. Now there are two. Remove the first.
      I specifically asked you to wait for my approval before editing anything
      great, you rewrote everything when I asked for one line. undo
      as I said before, the ids are strings. this fails because you cast them
