"""The phrases that `cues` listens for, nearly all English. They are cues, not meaning.

Each pattern is filed under its key words, and @ stands for any of them.
"""

import re

THING = r"(?:one|order|booking|reservation|ticket|account|number|id|code|email|address|phone)"
_OPENING = r"(?:^|[.!?] )\W{0,3}(?:(?:oh|ah|uh|um|hmm|well|ok|okay|but|i'?m|i am)\W{1,3})?"
_REQUEST = rf"(?:{_OPENING}|\b(?:you|we|i|please|to|let's) )"
_I = r"\b(?:i|we)(?:'ve|'m|'re| have| am| are)?(?: just| recently| now)? "

# Whoever says one of these admits a slip.
SLIPS = {
    "correction typo": "@",
    "misspoke misread mistyped": r"@(?: \w+){0,2}",
    "mistake": r"\bmy @",
}
# A value straight after one of these surely replaces another.
SURE = {
    "meant": r"\bi @(?: to (?:say|type|write))?",
    "scratch": "@ that",
    "wrong": f"@ {THING}",
    "actually now": r"(?:\bis|\bwas|'s|\bits) @",
    "actually sorry oops wait no": r"@\W+(?:it'?s|it (?:is|was)|use"
    r"|(?:the|my) (?:\w+ ){1,3}(?:is|was))\b",
    "correct right": r"@ (?:\w+ ){1,2}is\b",
    "new": r"@ (?:email|phone|number|address)\b",
}
# These are as sure before a value, and mean too many other things elsewhere.
BEFORE_A_VALUE = {
    "mean": r"\bi @(?: to (?:say|type|write))?",
    "bad": r"\bmy @",
    "should": "@ (?:be|have been)",
    "make": "@ (?:it|that)",
    "change changed update updated": r"@ (?:\w+ ){0,3}to",
    "really": r"(?:\bis|\bit'?s) @",
}
LIKELY = {
    "no nope nah": _OPENING + r"@(?!\W*$|\W+(?:thank|that(?:'s| is| will be) (?:all|it))"
    r"| (?:problem|worries|way|prob|doubt|matter|wonder|need|one)\b)",
    "sorry apologies": _OPENING + r"@(?! (?:to|about|for|that|you)\b)",
    "wait oops whoops": _OPENING + "@",
    "actually": rf"{_OPENING}@|@,? (?:i|we|can|make|need|want)\b",
    "hold cancel": _OPENING + r"@ (?:on|that)\b",
    "forget ignore disregard drop scrap": _REQUEST + r"@ (?:that|what|about|my|the)\b",
    "not": rf"{_OPENING}@ (?:quite|exactly|that)\b|(?:\bis|\bwas|'s) @ (?:right|correct)\b"
    r"|, @ (?:the |at |on )?[\w:-]+\W*$",
    "change switch modify update move": _REQUEST + r"@ (?:it|that|this|the|my|me|to)\b",
    "make": rf"{_OPENING}(?:please |let's )?@ (?:it|that)\b|@ (?:it|that) (?:for|at|on|\d)",
    "instead": r"@(?! of \w+ing)",
    "rather": r"(?:'d|would) @",
    "thought thoughts": "second @",
    "mind plan plans": r"chang\w+ (?:my|our|of) @|never @",
    "reschedule rescheduled nevermind anymore withdraw revoke withdrawn revoked lifted": "@",
    "back": r"\btake (?:\w+ )?@|\bgo @ to\b",
    "all": "after @",
    "bad": r"\bmy @\W*(?:[,.!]|$)",
    "wrong incorrect": r"(?:\bis|\bwas|'s|\bthe|\bit) @",
    "should needs": r"@ (?:to )?be (?:at\b|on\b|for\b|\d)",
    "longer more": r"\b(?:no|any) @(?! than)",
    "now again": r"from @ on\b|\bare @"
    r"|\b(?:you (?:can|may)|i can|fine|ok|okay|allowed)\b[^.?!]{0,60}@",
    "moved changed postponed pushed": r"\b(?:been|was|got|has) @ (?:back )?(?:to|until)\b",
    "switched changed upgraded downgraded": _I + r"@ (?:\w+ ){0,3}to\b",
    "new": r"\bmy @ (?:name|card)",
}
# News that replaces an old fact without repeating its words, by the words that it leaves unsaid.
NEWS = {
    "live address": {
        "moved moving relocated relocating": _I + r"@ (?:back |house )?to\b",
        "address": r"\bnew @",
        "now": rf"{_I}live in .{{1,30}} @|@ (?:i |we )?live in\b",
    },
    "work job": {
        "quit resigned retired": _I + "@",
        "job": r"\b(?:my|a) new @",
        "now": rf"{_I}work (?:at|for) .{{1,30}} @|@ (?:i |we )?work (?:at|for)\b",
    },
    "reply answer respond speak write": {
        "english french german spanish italian portuguese dutch russian chinese japanese korean "
        "arabic hindi": r"\b(?:back|switch) to @",
    },
    "vegetarian vegan": {"meat fish": _I + r"(?:eat|(?:started |back to )?eating) @"},
}
OF_ALL = {
    "instructions rules preferences": _REQUEST + r"(?:forget|ignore|disregard|drop|scrap) "
    r"(?:(?:about|all|of|my|the|those|these|earlier|previous|prior|old) )+@(?! (?:on|about|for)\b)",
    "everything": _REQUEST + r"(?:forget|ignore|disregard) @ (?:i|so far|above)\b(?!.* about\b)",
}

# Rules, tastes and conditions.
# Where a verb is a command.
_DO = (
    r"(?:^\W*(?:\d+\W+)?|[,;:(] ?|\b(?:please|you (?:should|must|to)|(?:can|could|would) you) )"
    r"(?:(?:and|but|so|also|just|please|oh) )*"
)
# The speaker, in a statement: not "how can I avoid" or "if I need".
_I = (
    r"(?<!can )(?<!do )(?<!ould )(?<!if )\b(?:i|we)(?:'m|'re|'d| am| are| would| do)?"
    r"(?: \w+ly| much| also| just| still)* "
)
_WHO = r"\b(?:i|we|my|our|me)\b"
_NOT = r"(?:don'?t|do not|can'?t|cannot|can not|won'?t|will not|mustn'?t|must not|shouldn'?t)"
_PRESENT = r"(?!\w+(?:[^e]ed|ing)\b|(?:been|had|got|thought|knew|mind|give up|a|the)\b)\w"
_PASSING = (  # "I don't know" and "I can't find it" are about this moment.
    r"(?!(?:\w+ly |quite |even )?(?:know|understand|think|see|get|remember|recall|wait|believe|find"
    r"|figure|seem|mind|imagine|say|tell|decide|mean|help|thank|express|be|forget|make|let)\b)"
)
_A_LITTLE = r"(?:an? )?(?:bit|little|few|lot|question|problem|issue|error)\b"
_REPLIES = r"(?:answers?|repl(?:y|ies)|responses?|messages?|explanations?|comments|summaries)"

RULES = {
    "always never": rf"{_DO}@ {_PRESENT}|\b(?:must|should) @ (?!have\b)",
    "ever": _NOT + " @",
    "now here": r"from @ on\b",
    "forward future onwards": r"(?:going|^in(?: the)?) @",
    "rest": r"for the @ of (?:this|our|the) (?:chat|conversation|session|project)",
    "when": r"^(?:\w+ )?@ (?:you \w+(?<!ed)(?<!said)|i (?:ask|say|paste|send))\b.*, \w",
    "whenever": r"@ (?:you|i)\b",
    "allowed permitted": r"\byou(?:'re| are)? (?:not|never) @",
    "important essential crucial": r"@ (?:to me )?that (?:you|all|every)\b",
    "refrain": _DO + "@",
    "all every each everything": r"\b(?:i|we)(?:'d| would)? (?:want|need|like) (?:you to \w+ )?@ ",
    "before": _DO + r"(?:ask|check|confirm|tell|warn)\b.* @ ",
    "time times": r"(?:every|each|any) @ (?:you|i ask)\b|at all @",
    "circumstances": r"under no @",
    "remember mind": _DO + r"(?:keep in |bear in )?@(?::|,| that (?:i|my|we|our)\b| i\b| my\b)",
    "rule rules policy": r"\b(?:one|house|ground|my|our|new) @(?::| is| are)|^@:",
    "call address refer": _DO + r"@ (?:to )?me (?!at|on|back|when|if|later|tomorrow)",
    "answer reply respond speak": _DO + r"@(?: to me)?(?: only)? in \w+(?: \w+){0,2}\W*$",
    "keep make": _DO + rf"@ (?:(?:your|all|every) )*{_REPLIES}",
    "only": _DO + r"(?:@ (?:use|give|suggest|recommend|show|answer|reply)|use @)",
    "must": r"\b(?:you|i|we|it|they|all \w+|every\w*(?: \w+)?|\w+s|(?:our|the) \w+) @ "
    r"(?!be (?:so|a|joking|\w+ing)\b|be \w+[.!]|have \w|say|add|adm)",
    "should needs": rf"^(?:all|every|each|(?:your )?{_REPLIES}) (?:\w+ ){{0,2}}@ (?!have been)",
    "alone untouched": _DO + r"leave (?:the|my|our) (?:\S+ ){1,3}@",
    "limits forbidden banned prohibited": r"\b(?:is|are) (?:\w+ly )?(?:off.)?@",
}
TASTES = {
    "prefer dislike hate detest despise loathe avoid refuse insist favor favour prioritize "
    "prioritise adhere abstain boycott require oppose": _I + "@",
    "stick steer stay follow keep": _I + r"@ (?:to|clear|away|an? (?:[\w-]+ ){1,4}diet)\b",
    "rather": r"\b(?:i|we)(?:'d| would)(?: much)? @",
    "stand eat drink tolerate consume wear use like enjoy care consider buy watch drive fly "
    "do": rf"(?:{_I}|\band ){_NOT}(?: \w+ly)? @",
    "want": rf"{_I}{_NOT} @ (?:any|you to|to (?:use|see|hear|spend|pay))",
    "only exclusively never": rf"{_I}(?:can |will |must )?@ {_PRESENT}",
    "aversion averse objection opposed preference dislike": _WHO + ".{0,40}@",
    "fan interest interested keen into comfortable": _WHO + r".{0,12} (?:not|no) (?:\w+ ){0,2}@",
    "have afford eat drink": r"\b(?:i|we|my \w+) (?:can'?t|cannot|mustn'?t|does.?n.t) @ (?!be|to)",
    "thing me": r"(?:not|n't) (?:really )?(?:my @|for @|agree with @)|\bno (?:\w+ )?for @\b",
    "sick ill nauseous migraines hives anaphylaxis": r"\b(?:makes?|gives?) me @",
    "annoying boring distracting useless": r"\bi find .{1,40}@",
}
CONDITIONS = {
    "allergic allergy allergies intolerant intolerance vegan vegetarian pescatarian kosher halal "
    "coeliac celiac diabetic diabetes asthma pregnant wheelchair colorblind colourblind blind deaf "
    "dyslexic dyslexia epilepsy sober phobia": rf"{_WHO}.{{0,40}}@|^\W*(?:\w+ ){{0,2}}@",
    "diet medication": r"\b(?:i|we)(?:'m|'re| am| are)? (?:on|take) .{0,30}@",
    "pronouns": r"\bmy @",
    "afraid scared terrified fear": _WHO + r".{0,30}@ of\b",
    "suffer diagnosed": _WHO + ".{0,20}@ (?:from|with)",
    "budget": r"\b(?:my|our) (?:\w+ )?@ is\b|\bon a \w+ @",
}
# A brief one of these is firm too.
COMMANDS = {
    "mind": r"\byou @ not\b",
    "t dont not": _DO + r"(?:don'?t|do not) (?!worry|forget|know|give up|you\b|i\b|be\b)",
    "avoid": _DO + "@",
    "no": r"^(?:please )?@ (?:more )?\w+s(?:,? please)?\W*$|^@ \w+(?: \w+)?,? please"
    r"|\bso @ \w+",
    "nothing": r"^@ (?:with|over|under|above|too)\b",
    "only": r"^(?:\w+ ){1,3}@(?:,? please)?\W*$",
    "be": _DO + r"@ (?:more |less )?(?:concise|brief|terse|formal|casual|blunt|direct|polite)",
    "keep stay": _DO + r"@ (?:\w+ ){0,2}(?:under|below|within|short|simple|brief)\b",
    "treat assume": _DO + r"@ (?:me|i|that i)\b",
    "stop": _DO + r"@ \w+ing",
    "use stick": rf"(?:{_DO}|^(?:we|let's) )@ (?!(?:it|this|that|the|a|an)\b)",
    "all every each": _DO + r"(?!(?:i|we|it|for|in|that)\b)\w+ (?:me )?@ \w+ (?:in|as|with)\b",
}
LIKINGS = {
    "t dont not cannot": rf"{_I}{_NOT} {_PASSING}",
    "sure": _DO + r"(?:make|be) @",
    "like love enjoy value": r"\b(?:i|we)(?: \w+ly)* @ (?!(?:it|that|this|how|your?|the)\b)",
    "always usually": rf"{_I}@ {_PRESENT}",
    "need want": _I + r"@ .{0,40}\b(?:all|every|any|only|at least|at most)\b",
    "favorite favourite": r"\bmy @",
    "m am": rf"\bi(?:'| )@ an? (?!{_A_LITTLE})",
    "have take get live": rf"^\W*i @ (?!{_A_LITTLE}|to|been|no idea|it|that|\w+e[dn]\b)[a-z]",
}

# The words on either side of a value, such as an order id.
_FLAGS = re.IGNORECASE | re.VERBOSE

DENIED_BEFORE = re.compile(
    rf"""(?: (?<!but\ )\bnot | \w\ (?:is|was)n'?t | \binstead\ of | \brather\ than
        | \bno\ longer(?:\ use)? | \bnever\ (?:ordered|had|said)
        | (?<!n't\ )(?<!not\ ) \b(?:ignore|disregard|forget(?:\ about)?|scratch)
        | \b(?:do|did)(?:\ not|n'?t)\ (?:use|mean)
        ) \s+ (?:(?:the|my|that|{THING})\s+){{0,3}} [\#"'`*]* $ | 不是\s*$""",
    _FLAGS,
)
DENIED_AFTER = re.compile(
    rf"""["'`*]* ,? \s* (?:(?:that|which|it)\s*)? (?:is|was|'s) \s* (?:(?:an?|the|my)\s+)?
        (?: wrong | incorrect | typo | mistake | outdated | old
          | n[o']t\ (?:right|correct|mine|it|the\ right|my) )
        (?:\s+{THING})* \s* (?: [^\w\s] | $ | (?:and|so|it)\b )""",
    _FLAGS,
)
NAMED = re.compile(
    r"""\b(?:my|the|our)\ (?:(?:new|correct|right|real)\ )?(?!number|id\b|code)([a-z]+)
        (?:\W+(?:number|id|code|is|was|actually|really|now)){0,3} \W* $""",
    _FLAGS,
)
SWAP_FROM = re.compile(
    rf"""\b(?: replace | (?:changed?|switch|updated?|correct)\ (?:\w+\ ){{0,3}}from )
        \s+ (?:(?:the|my|{THING})\s+){{0,3}} $""",
    _FLAGS,
)
SWAP_TO = re.compile(r"\W*(?:with|by|to)\ (?:\w+\ )?\S*[\d@]", _FLAGS)
OBJECT = re.compile(rf"\b(?:for|of|on|in|with|to|from)\ (?:(?:the|my|{THING})\ )*\W*$", _FLAGS)
WHY = re.compile(r"\bwhy\b[^.?!]*$", _FLAGS)
QUESTION = re.compile(r"[^.!\n]*[?？]")
INSTEAD = re.compile(r"\W*instead\b", _FLAGS)
ADDING = re.compile(r"\b(?:also|another|other|second|third|both|too|as\ well)\b", _FLAGS)
