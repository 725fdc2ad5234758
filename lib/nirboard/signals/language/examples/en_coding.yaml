# Model-written and model-labelled: follow-ups to a coding agent, as people type them in a hurry.
replies: |
  Done. The change is in place and the tests pass.
  I've updated the component and its styles.
  Here is the plan. Shall I go ahead?
  That is everything on the list. Anything else?
  The handler now reads its limits from the settings file.
  Two options are left. Which do you prefer?
  Fixed. Reload the page and try again.
groups:
  # A symptom, told calmly.
  - labels: [complaint]
    turns: |
      the dropdown opens behind the modal
      when I click save nothing happens
      when i resize the window the cards jump around
      after the change the list comes back empty
      the count on the badge says 0 but there are three items
      now the header covers the first row
      the spinner never goes away
      the button isn't centered
      the text is getting cut off on mobile
      it only picks up the first file
      it shows the old value until I refresh
      scrolling is really jumpy now
      the icon is gone
      the colors are off in dark mode
      spacing between the rows looks odd
      the dates are off by one day
      the totals don't match the invoice
      the title and the description are off, this was about the login work
      I don't see the new tab anywhere
      i'm not seeing any of the changes
      not seeing it on my side
      I ran it and the output file is empty
      I tried it and it just sits there
      just tested, the second step gets skipped
      ran the script, it exits straight away with no output
      CI is red
      ci failed on the lint job, can you look
      the build is failing on the PR
      the workflow failed again, here is the run https://example.com/runs/41
      looks like the tests are failing in CI
      lint is complaining about the file you added
      there are type errors in the new module
      it's still using the old endpoint
      still seeing the flicker when I switch pages
      the player still falls through the floor
      the sound plays twice
      the camera shakes whenever I stop moving
      hmm the config wasn't updated
      hmm, that didn't seem to do anything
      the readme wasn't touched
      the migration never ran
      the link goes to a 404
      the page reloads every time I type a letter
      the tooltip appears in the top left corner instead of next to the cursor
      it takes me to the home page instead of the order
      it's printing the whole object rather than the name
      the logs show it retrying forever
      the preview looks nothing like the design
      the image is stretched [Image #1]
      [Image #2] the labels run into each other
      [Image #1] this is what I get, the right half is blank
      @src/pages/cart.tsx the total is not updating
      src/jobs/sync.py:88 this throws when the list is empty
      closer, but the arrow points the wrong way
      better, but there's a gap under the footer now
      almost. the last column is still too narrow
      that fixed the crash but now the search returns nothing
      works on desktop, on my phone the menu won't close
      ok it starts now, but login sends me round in a loop
      looks good except the logo is blurry
      one problem: deleted rows come back after a reload
      a few issues. the filter resets, and the export has no header row
      found a bug, the timer keeps going when paused
      there's a regression, drag and drop used to work
      this worked before your change
      we lost the keyboard shortcuts somewhere along the way
      something is off with the sorting
      something went wrong, my settings are all gone
      seems like the cache isn't being cleared
      it seems the hook never fires
      I think there's a bug in the way you compute the offset
      the fix only covers one of the two cases
      you only did the first half
      there are still references to the old name
      there's a bunch of leftover debug prints
      half of these tests don't assert anything
      the PR has changes that have nothing to do with this
      the PR description is out of date with what we did
      this is way more complicated than it needs to be
      that's a lot of code for such a small thing
      this feels hacky
      feels like a workaround rather than a fix
      not a fan of this layout
      I'm not happy with how this turned out
      the summary is too wordy, nobody will read it
      that explanation is too long
      it's really slow now, takes ten seconds to open
      it has been stuck on that step for twenty minutes
      you seem to be stuck
      you stopped halfway through
      you said it was pushed but the branch isn't there
      you claimed the tests pass, they don't
      I keep getting asked for a password
      I get this when I start it\nError: listen EADDRINUSE :::3000
      got this after pulling your branch\nModuleNotFoundError: No module named 'app.core'
      now this\nTypeError: Cannot read properties of undefined
      I've fixed the import. => running it gives\nKeyError: 'name'
      Done, it builds now. => npm run dev\nError: Cannot find module './routes'
      The task is complete. => from the console\nUncaught ReferenceError: cart is not defined
      Fixed. => make test\nFAILED tests/test_api.py::test_list
      no change
      commit it, the title and intro are off. this one was about the api. please update them to match
      the headings are off
      commit. the wording and the order are off, change them
      same as before
      exactly the same behaviour
      it looks the same to me
      nope, still there
      commit, but the version number in the notes is wrong
      commit. the description is off, this was about caching. change it to match
      commit this. the names in the summary are off, please change them
      commit and push, though the dates are off
      push it. also the wording in the changelog is off
      merged, but the deploy broke right after
  # A question that objects.
  - labels: [complaint]
    turns: |
      why did you change the lockfile?
      why did you put that in the controller?
      why are you editing the generated files?
      why are you running the whole suite again?
      why is there a second config file now?
      why is the test skipped?
      why is it fetching everything twice?
      why would you hardcode that??
      why on earth would it download them again? isn't that what the cache is for??
      why the heck is this a global?
      why didn't you run the tests?
      why haven't you pushed?
      wait why did the coverage drop?
      wait, did you just delete my branch?
      what happened to the sidebar?
      what happened to the comments that were there?
      where did the export button go?
      what are you doing??
      what did you do to the formatting?
      what is this mess?
      did you even run it?
      did you actually test this?
      did you read the file I gave you?
      are you sure? the docs say the opposite
      are you just guessing?
      how is that a fix?
      how did you miss that?
      so you didn't actually fix it?
      you're not going to update the callers?
      who asked for a new dependency?
      seriously? it's the same diff
      huh? that file doesn't exist
      how come the old route is still there?
      is there a reason you ignored the style guide?
  - labels: [correction]
    turns: |
      didn't we agree to keep the old API?
      didn't I say to leave the schema alone?
      don't we already have a helper for that?
      doesn't the framework already do this for us?
      isn't that the staging key?
      shouldn't that be in the service layer?
      shouldn't this be a minor bump?
      wasn't the plan to do it on the client?
      aren't you supposed to use the worktree?
      why not just use the existing parser?
      can't you just call the function directly instead of all this?
      I thought we dropped that column
      i thought the idea was one file per table
      wait, that's the production database
      wait no, leave that
      hold on, I didn't want it deleted
      hang on, that's not how our auth works
      whoa, not the whole directory
      oops, keep the tests, I only meant the fixtures
      not on main
      not in the library, only in the example
      not just the frontend, the api as well
      not all of them, just the failing ones
      only the header, leave the rest as it was
      just the one file please, not the whole folder
      the other branch
      i mean the field, not the table
      I mean in the docs
      I was asking about the worker
      i'm talking about the mobile view
      I only wanted a plan, don't write code yet
      I wanted it above the table
      I asked a question, I didn't want changes
      don't mock the database
      don't add a fallback, let it fail
      don't commit that file
      do not edit the snapshots by hand
      do not skip the hooks
      don't make a new class for this
      please don't reformat the whole file
      never push straight to main
      stop, you're in the wrong repo
      stop asking and just do it
      no need for a wrapper, take it out
      we don't need the compatibility layer you added
      we don't use yarn here
      we don't have a staging server
      we already have a function for that
      that already exists in utils
      that flag was removed last year
      that's the old way, we moved to the new client
      that isn't the cause, it happens without the cache too
      it's not a permissions problem, I can read the file fine
      it's not about speed, the result has to be exact
      that's not true, the tests do run in CI
      that version isn't out yet, leave the number
      the port is 8081, not 8080
      it's called a workspace, not a project
      it should be on the left, not the right
      it should return the id, not the whole row
      this shouldn't be configurable
      that shouldn't be in the public api
      the service should not know about the view at all
      these should have stayed private
      you need to run it from the repo root
      you have to use the venv for that
      you should be using the make target
      use the script we have instead of doing it by hand
      instead of a new table, add a column like I said
      keep the original wording
      keep the old behaviour, only add the flag
      remove the comments you added
      take out the extra logging, I didn't ask for it
      get rid of that abstraction, it's overkill
      drop that, it's out of scope
      put the check back
      bring back the old icon
      go back to the first version, it was better
      actually revert that commit
      i reverted your change, let's try another way
      I undid that edit
      /undo
      /undo that last one
      /revert
      /rewind
      ! git restore src/app.py
      git revert HEAD
      I've discarded those changes
      i rolled back your edit
      I had to roll that back
      I don't think that's right
      i don't think that's the problem
      I disagree, the lock is needed
      I think you misunderstood
      I think you're looking at the wrong function
      that's overkill, a plain list will do
      that defeats the purpose of the cache
      but that would break the existing clients
      but then we lose the history, that's not acceptable
      nah, keep it simple
      no no, the one in the settings page
      no, it has to work offline
      sorry, I wasn't clear. I want one row per user
      to be clear, I want it removed, not hidden
      again, no new dependencies
      as I said, the tests go next to the source
      remember we use tabs in this repo
      commit, but not the generated files you staged
  # Questions, wishes and orders that reject nothing.
  - labels: []
    turns: |
      why does postgres need a vacuum?
      why is that approach faster?
      why do people prefer the second one?
      what does that flag do?
      what do you mean by idempotent here?
      what's the difference between the two?
      what's left to do?
      what would you do next?
      what happens if the token expires?
      what about rate limits, do we need to think about them?
      how does the retry work?
      how do I run it locally?
      how long will that take?
      how is the run going?
      where is that configured?
      is it pushed?
      is the PR ready?
      is there anything else we should cover?
      is it still running?
      are we done with phase two?
      are there any failing checks?
      did the deploy finish?
      did you push?
      do we need a migration for this?
      do we still need the old script?
      does this affect the mobile app?
      should we add a changelog entry?
      should this be its own PR?
      can we also show the date?
      can you check the review comments?
      could we make the timeout configurable?
      would it be worth caching that?
      so the worker reads from the queue, right?
      so we only need one index then?
      any downsides?
      anything missing before we release?
      I don't know, what do you recommend?
      I don't mind, pick one
      i don't have a preference
      not sure yet, let's look at the data first
      I think we should add an index too
      I think option two is the way to go
      i think we can delete the old docs now
      I want a settings page next
      I'd like the table to be sortable
      I also want it to remember the last tab
      we should probably document this
      we need an endpoint for deleting accounts as well
      it should also accept a list of ids
      the new page should have a search box and a filter
      users should not be able to see each other's drafts
      now let's do the same for orders
      next, the import command
      let's move on to the next issue
      also update the readme
      also bump the version
      make the font a little bigger
      move the button to the right
      rename it to fetch_all
      remove the unused imports while you're there
      delete the branch and the worktree
      clean up the temp files
      fix all of them
      fix the first two and skip the third
      fix the issues from the review
      address the review comments
      look at the comments on the PR and fix what makes sense
      resolve the conflicts and rebase
      run the tests and fix any failures
      review it again
      one more round of review
      check again
      try again, I've logged in now
      try now, the server is up
      I restarted it, go on
      continue where you left off
      sorry, carry on
      I added the key to the env file
      I've put the screenshots in the docs folder
      investigate issue 212, users say that the export is slow
      next ticket: the importer crashes on empty files
      write a failing test first, then the fix
      add error handling for when the network is down
      open an issue for the flaky test, we'll do it later
      leave the rest for later
      skip that for now
      no, that's everything
      no rush
      I don't see any problems with that
      i don't see any warnings in the console
      I'm not seeing any errors so far
      I don't get any errors here
      Are you on macOS? => yes
      Is the server running? => Yes
      Are you using Docker? => yes
      Do you have admin rights? => Yes
      the debug flag is off in production, keep that in mind
      Do you want tests for it too? => no, not for now
      Should I keep the old name as an alias? => no need
      Is this deployed anywhere yet? => no, it's only on my machine
      Which database do you use? => postgres, not sure which version
      Shall I also update the docs? => no, just the code
      commit
      /commit
      commit and push
      commit this
      commit, push and open a PR
      commit what we have and start on the next step
      commit everything but don't push yet
      create a branch and commit
      push
      merge it and delete the branch
      merged, pull main
      tag a release
      /review
      /simplify\nstaged changes
      @docs/plan.md implement phase 3
      [Image #1] build a page like this
      here are the docs https://example.com/api
