"""Cut text into the terms that search compares. Outside English, words are matched as they are."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise

# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces. Korean glues on particles.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # Their vowel signs are not letters to `\w`.
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[{_INDIC}])+"
_WORD = re.compile(rf"[{_UNSPACED}]+|{_LETTERS}(?:[-_.@+/:]{_LETTERS})*")
_JOINER = re.compile(r"[-_.@+/:]")
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]")
_CURRENCY = re.compile("[$€£¥₹]")
_ID_PREFIX = re.compile(r"\b[A-Za-z]{2,10}(?=[-_/]\d)")
_ACCENT = re.compile("[\u0300-\u036f]")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]")
_CAMEL_HUMP = re.compile(r'(?<=[a-z])(?=[A-Z][a-zA-Z]*":)')
LONGEST_WORD = 40  # Anything longer is a hash or encoded data, and not worth stemming.


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set(
    """
    a about after again all also am an and any anything are as at be because been before being
    both but by can could d did didn do does doesn doing don done during each for from had has
    have having he her here hers herself him himself his how i if in into is isn it its just ll
    m me might more most much my myself no nor not of off oh ok okay on only or other our ours
    out over own please re really s same shall she should so some something such t than that
    the their theirs them then there these they this those through to too until up us ve very
    was wasn we were what when where which while who whom whose why will with would yeah yes
    you your yours yourself
    """
)
FIRST_PERSON = word_set("i me my mine we us our")
SECOND_PERSON = word_set("you your yours")
AGREEMENT = word_set(
    """
    yes yeah yep yup ya sure ok okay alright correct right exactly good great perfect fine thanks
    thank works confirm confirmed proceed continue ahead sounds
    """
)
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
TIME_WORDS = frozenset(MONTHS) - {"may"} | word_set(
    """
    yesterday today tonight tomorrow ago last next recently since week weeks weekend month months
    year years monday tuesday wednesday thursday friday saturday sunday
    """
)

# A stemmer only cuts endings, so it cannot tell that "bought" answers "what did I buy?".
_IRREGULAR = """
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought
    catch:caught child:children choose:chose,chosen come:came draw:drew,drawn drink:drank,drunk
    drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found
    fly:flew,flown foot:feet forget:forgot,forgotten get:got,gotten give:gave,given go:went,gone
    grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept know:knew,known
    lead:led learn:learnt leave:left lend:lent lose:lost make:made man:men mean:meant meet:met
    pay:paid person:people ride:rode,ridden run:ran say:said see:saw,seen sell:sold send:sent
    shoot:shot sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood
    steal:stole,stolen swim:swam take:took,taken teach:taught tell:told think:thought
    throw:threw,thrown tooth:teeth understand:understood wake:woke wear:wore,worn win:won
    woman:women write:wrote,written
"""
BASE_FORMS = {
    form: base
    for base, forms in (entry.split(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}

# A question names the kind ("which pets?") and the answer names the thing ("my dog").
KINDS = """
    family, relative: mother mom mum father dad parent sister brother sibling son daughter kid
        child wife husband aunt uncle cousin grandma grandpa grandmother grandfather;
    child, kid: child kid son daughter baby toddler;
    mother, mom, mum, parent: mother mom mum;
    father, dad, parent: father dad;
    partner, spouse, relationship, married: wife husband partner girlfriend boyfriend wedding;
    friend: buddy pal mate;
    colleague, coworker: colleague coworker boss team;
    pet, animal: pet dog puppy pup cat kitten bird fish rabbit hamster horse turtle snake;
    dog, puppy: dog puppy pup;
    live, address, home, city: live move relocate address street apartment flat house town;
    job, work, career, profession, employer: job work career hire employ company office promotion;
    school, education, study: school college university degree class course graduate;
    food, meal, dish, eat, diet: cook bake recipe dinner lunch breakfast dessert cake pizza pasta
        salad soup chicken vegetarian vegan allergic;
    drink, beverage: coffee tea juice beer wine;
    sport, exercise, workout: run swim gym yoga tennis football soccer basketball golf cycle surf;
    hobby, activity, pastime: hobby paint draw read hike camp garden cook dance swim run game;
    music, instrument, song: music song band concert album guitar piano violin drum sing;
    book, novel, read: book novel read author;
    film, movie: film movie watch cinema;
    travel, trip, visit, holiday, vacation, country: travel trip visit holiday vacation abroad;
    car, vehicle: car truck van drive;
    health, illness, injury, medical: doctor hospital sick ill hurt injure pain allergy surgery;
    event: party festival conference concert wedding workshop competition tournament;
    photo, picture: photo picture pic;
    price, cost, pay, budget: price cost pay fee dollar euro total;
    buy, purchase: buy purchase order;
    start, begin: start begin launch;
    name, call: name call rename;
    phone, telephone: phone telephone mobile
"""


def terms(text: str) -> list[str]:
    """The terms of a text in order: stems without stop words, identifiers, pairs of characters."""
    return list(chain.from_iterable(map(_chunk_terms, _chunks(text))))


def words(text: str) -> list[str]:
    """The words of a text, in lower case. An identifier, or a run without spaces, is one word."""
    return list(chain.from_iterable(map(_chunk_words, _chunks(text))))


def currencies(text: str) -> list[str]:
    """Two amounts of money may be about one thing, though they share no word."""
    return _CURRENCY.findall(text) if "$" in text or not text.isascii() else []


def id_prefixes(text: str) -> list[str]:
    """So may ORD-4471 and ORD-4472. Their prefix is a term of both."""
    return terms(" ".join(_ID_PREFIX.findall(text)))


def of_kind(term: str) -> list[str]:
    """The everyday things that a term stands for: "dog" and "cat" for "pet"."""
    return _kinds().get(term, [])


@cache
def _kinds() -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for names, things in (entry.split(":") for entry in KINDS.split(";")):
        for name in terms(names):
            kinds.setdefault(name, []).extend(terms(things))
    return kinds


def _chunks(text: str) -> list[str]:
    """What stands between spaces, without the escapes and camelCase keys of JSON.

    A chat repeats the same chunks, so remembering each is far quicker than reading it again.
    """
    if '":' in text:
        text = _ESCAPE.sub(lambda found: chr(int(found[1] or "20", 16)), text)
        text = _CAMEL_HUMP.sub(" ", text).replace('"', " ")
    return text.split()


@lru_cache(maxsize=50_000)
def _chunk_words(chunk: str) -> list[str]:
    """Case and accents make no difference."""
    if not chunk.isascii():
        chunk = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", chunk)))
    return _WORD.findall(chunk.casefold())


@lru_cache(maxsize=50_000)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(_word_terms, _chunk_words(chunk))))


def _word_terms(word: str) -> tuple[str, ...]:
    """The terms of one word. An identifier such as ord-4472 counts whole and in parts."""
    if _IS_UNSPACED.match(word):
        return tuple(_characters_and_pairs(word))
    if word.isdigit():
        return (word,)
    parts = _JOINER.split(word)
    stems = tuple(_stem(part) for part in parts if part not in STOP_WORDS)
    return (word, *stems) if len(parts) > 1 else stems


def _characters_and_pairs(run: str) -> Iterator[str]:
    """With no spaces to show where words end, each character and each pair may be one."""
    yield from run
    yield from map("".join, pairwise(run))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """The part of a word that its other forms share."""
    if len(word) > LONGEST_WORD or not word.isalpha():
        return word
    import snowballstemmer  # type: ignore[import-untyped]

    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(BASE_FORMS.get(word, word)))
