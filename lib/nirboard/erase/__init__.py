"""Taking things out of a lake and its home: a person, a session, or text that is no longer kept.

Each step records in the lake what is still owed before it acts. So any later command that scores
the lake finishes an erasure that was cut short.
"""
