"""Credentials and card numbers are never carried forward or saved. All of these are made up."""

import json
import random
import string

import pytest
from chats import Recorder, assistant, call, result, small_talk, user, words

import historylab as hl

TOKEN = "Zq81xv7Lm0Pa44Rt9Ws2"
SECRETS = [
    ("DB_PASSWORD={}", "hunter2x9"),
    ("DB_PASSWORD={}", "swordfish"),
    ('{{"api_key": "{}"}}', TOKEN),
    ("my password is {}.", "Tr0ub4dor"),
    ("STRIPE_KEY={}", "a8f3c9d2e1b4f7a6"),
    ("DB_PASSWORD=p4ss&{}", "Xk29zzQ7"),
    ("AWS_SECRET_ACCESS_KEY=/{}", TOKEN),
    ("The password for the staging db is {}", "Tr0ub4dor"),
    ("my password is {}", "correcthorse"),
    ("**Password:** {}", "x9Kq2zz"),
    ("mysql --password {}", "x9Kq2zz"),
    ("use sk-proj-{}", TOKEN),
    ("Authorization: Bearer {}", TOKEN),
    ("postgres://app:{}@db.example.com/shop", "s3cr3tpw"),
    ("-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", TOKEN),
    ("AWS_SECRET_ACCESS_KEY={}", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
    ("API_KEY={}", "abcdef123456"),
    ("SECRET_KEY_BASE={}", "mysecretwords"),
    ("DB_PASSWORD={}", "s3cr/et99"),
    ("my password is {}", "Sunshine"),
    ("my password is {}", "john.doe99"),
    ("Mi contraseña es {}", "Gato2024"),
    ("我的卡号是{}。", "4111111111111111"),
    ("card no.{}", "4111111111111111"),
    ("my card is {}", "4111111111111111"),
    ("my card is 5555 5555 5555 {}", "4444"),
]
STEPS = [one for n in range(80) for one in (call("c"), result("c", f"job-{n}x " + "row " * 60))]


def reading(text):
    read = assistant(
        None,
        tool_calls=[
            {"id": "e", "type": "function", "function": {"name": "env", "arguments": "{}"}}
        ],
    )
    return [
        user("Deploy it."),
        read,
        result("e", f"PORT=8443\n{text}\nHOST=web-17.internal"),
        *STEPS,
    ]


def typing(text):
    return [user(text), assistant(), user("Forget my card and password."), *small_talk(200)]


@pytest.mark.parametrize(("form", "secret"), SECRETS)
@pytest.mark.parametrize("chat", [reading, typing])
@pytest.mark.parametrize("name", ["summary", "lookup", "hybrid", "agent"])
def test_a_secret_is_neither_quoted_nor_saved(name, chat, form, secret):
    policy = hl.policy(name, budget=700, counter=words)
    context = policy.build(chat(form.format(secret)), f"What about {form.format('')}?")
    assert secret not in json.dumps([context.messages, policy.state()])


def test_a_summarizer_never_sees_one_and_a_bare_repeat_is_hidden_too():
    recorder, chat = Recorder(), [user("PASSWORD=hunter2x9"), assistant("Trying hunter2x9 now.")]
    hl.policy("summary", budget=200, counter=words, summarizer=recorder).build(
        [*chat, *small_talk(60)], "Hi"
    )
    assert recorder.fed[:2] == ["PASSWORD=[secret]", "Trying [secret] now."]


def test_it_is_sent_with_its_own_turn_and_when_it_is_pinned():
    policy, said = hl.policy("hybrid", budget=300, counter=words), user("PASSWORD=hunter2x9")
    assert said in policy.build([*small_talk(60), said, assistant()], "Log in.").messages
    assert "hunter2x9" in str(policy.build([said | {"pinned": True}, *small_talk(60)], "Log in."))


@pytest.mark.parametrize(
    "text",
    [
        'next_page_token: "abc123def456"',
        "max_token = 100000",
        "def send(token: uint256)",
        "private_key: Ed25519PrivateKey",
        "my password is compromised",
        "The key is order2024.",
        "password = os.environ['DB_PASSWORD']",
        "token: $GITHUB_TOKEN",
        "order 4111111111111112",
        "The password is required.",
        "Reset the password for order 55 which is ORD-4471",
        "MAX_TOKENS=100000",
        "partition_key: orders2024",
    ],
)
def test_what_only_looks_like_one_is_quoted_as_it_was(text):
    policy = hl.policy("lookup", budget=300, counter=words)
    assert f"user: {text}" in str(policy.build([user(text), *small_talk(60)], text))


def long_secrets():
    """Each with the text that holds it. Sentences, passages and clips all cut through these."""
    chance = random.Random(0)
    lines = ["".join(chance.choices(string.ascii_letters + "0123456789", k=64)) for _ in range(25)]
    key = "\n".join(["-----BEGIN RSA PRIVATE KEY-----", *lines, "-----END RSA PRIVATE KEY-----"])
    token = f"eyJ{lines[0]}.{''.join(lines[1:-1])}.{lines[-1]}"
    password = "correcthorsebattery"
    return [
        ("".join(lines), f"Here is my deploy key:\n{key}"),
        ("".join(lines), f"Here is my deploy key: {token}"),
        (password, "The deploy key is ready. " * 20 + f"password:\n{password}"),
    ]


def writing(text):
    function = {"name": "write", "arguments": json.dumps({"text": text})}
    written = assistant(None, tool_calls=[{"id": "w", "type": "function", "function": function}])
    again = assistant(None, tool_calls=[{"id": "w", "type": "function", "function": function}])
    return [user("Deploy it."), written, result("w", "ok"), again, result("w", "ok"), *STEPS * 3]


@pytest.mark.parametrize("budget", [800, 2000, 3500])
@pytest.mark.parametrize("name", ["hybrid", "lookup", "summary", "agent"])
@pytest.mark.parametrize(("secret", "text"), long_secrets(), ids=["key", "token", "two lines"])
def test_no_piece_of_a_secret_is_carried(secret, text, name, budget):
    chats = [[user("Hi"), assistant(), *typing(text), *small_talk(200)], reading(text) + STEPS * 2]
    for chat in chats + [writing(text)] * (len(secret) > 100):
        told = []

        def summarize(previous, turns, max_tokens, told=told):
            told += [turn.text for turn in turns]
            return "They talked."

        summarize.chunk_tokens = 300
        policy = hl.policy(name, budget=budget, encoding="gpt2", summarizer=summarize)
        context = policy.build(chat, "Which deploy key and password did I give you?")
        carried = json.dumps([context.messages, policy.state(), told])
        assert not [at for at in range(len(secret) - 15) if secret[at : at + 16] in carried]
