from io import StringIO

import pytest

from historylab.errors import Notice
from historylab.formats import dump_facts, load_facts, sources
from historylab.scoring.facts import Fact

FACTS = [Fact("price", ("1.50", "0042"), stale=("no",)), Fact("café", ("20:00",))]
FILES = {
    "facts.yaml": "- name: price\n  value: [1.50, 0042]  # both\n  stale: no\n"
    "- name: café\n  value: 20:00\n  question: null\n",
    "wrapped.yml": "Facts:\n- {Name: price, VALUE: [1.50, 0042], stale: [no]}\n"
    "---\nname: café\nvalue: 20:00",
    "facts.json": '[{"name": "price", "value": [1.50, "0042"], "stale": "no"},\n'
    '{"name": "café", "value": "20:00", "gist": null}]',
    "facts.csv": "Name;Value;Stale\nprice;1.50 | 0042;no\n;;\ncafé;20:00\n",
    "columns.tsv": "fact\tvalue 1\tvalue 2\tstale\nprice\t1.50\t0042\tno\ncafé\t20:00\t\t",
}


@pytest.mark.parametrize("name", FILES)
def test_every_scalar_stays_as_typed(save, name):
    assert load_facts(save(FILES[name], name)) == FACTS
    assert load_facts(save(FILES[name].replace("\n", "\r\n").encode("utf-16"))) == FACTS


def test_json_literals_are_text(save):
    [fact] = load_facts(save('[{"name": 7, "value": [true, 1e3, 12]}]'))
    assert fact == Fact("7", ("true", "1e3", "12"))


def test_yaml_aliases_work(save):
    text = "- {name: a, value: &v [x, y]}\n- {name: b, value: *v, gist: *v}"
    assert load_facts(save(text))[1] == Fact("b", ("x", "y"), gist=("x", "y"))


def test_a_column_of_remarks_is_counted(save):
    with pytest.warns(Notice, match=r"ignored 'remarks' \(1\)"):
        assert load_facts(save("name,value,remarks\na,b,c")) == [Fact("a", ("b",))]


def test_a_mistyped_header_is_refused(refusal):
    assert "'name' and 'value'" in refusal("name,valuue\na,b", "facts.csv", load=load_facts)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
REFUSED = {
    "Fact 1: unknown key 'valuue'. Did you mean 'value'?": "- name: a\n  valuue: b",
    "line 1: unknown column 'stael'. Did you mean 'stale'?": "name,value,stael\na,b,c",
    "line 3: the key 'name' stands twice": "- name: a\n  value: b\n  name: c",
    "the key 'value' twice": '[{"name": "a", "value": "b", "value": "c"}]',
    "Fact 2: the name 'a' is taken": "name,value\na,b\na,c",
    "Fact 1: it has no 'value'": "- name: a\n  value:",
    "Fact 2: it has no 'value'": "name,value\na,b\nc,",
    "line 2: it has more cells": "name,value\nprice,1,200",
    "line 2: YAML reads ' #' as a comment": "- name: a\n  value: Flat #4",
    "line 2: YAML splits a list at each comma": "- name: a\n  value: [$1,200]",
    "line 2, column 14: not valid YAML": "- name: a\n  value: Note: b",
    "holds no facts": "# Nothing yet",
    "expands to over": LAUGHS,
    "nested more than 100 levels": "&a [*a]",
    "nested more than 100": "[" * 600 + "]" * 600,
}


@pytest.mark.parametrize("expected", REFUSED)
def test_a_bad_file_is_refused_in_one_line(refusal, expected, monkeypatch):
    monkeypatch.setattr(sources, "YAML_VALUES", 1000)
    assert expected in refusal(REFUSED[expected], load=load_facts)


@pytest.mark.parametrize(
    "text",
    [
        "- name: pet\n  value: Kiwi\n  question:\n  - Who?\n  - A|B?\n  required: yes\n",
        '[{"name": "pet", "value": "Kiwi", "question": ["Who?", "A|B?"], "required": true}]',
        "name,value,question 1,question 2,Required,requirement\npet,Kiwi,Who?,A|B?,TRUE,\n",
    ],
)
def test_several_questions_and_required(text):
    facts = load_facts(StringIO(text))
    assert facts == [Fact("pet", ("Kiwi",), question=("Who?", "A|B?"), required=True)]
    assert load_facts(StringIO(dump_facts(facts))) == facts
