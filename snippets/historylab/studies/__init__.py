"""The questions that people ask of their own chats.

scorecards: what is kept?   replay: what is lost when, at what cost?   sweep: which budget?
drafting: which facts?   study: all of these for a chat.   many: for files and folders.
results: the record, and the gates.
"""
