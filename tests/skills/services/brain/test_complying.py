"""A refusal can hand a customer over, so good drafts matter here as much as bad ones."""

import json

import pytest

from skills.services import renderer
from skills.services.brain.complying import reasons_to_refuse
from skills.services.catalog import SkillVersion
from skills.services.definition import Definition
from skills.services.validation.parsing import parse
from tests.definitions import guidance

PERSONA = (
    "You are Sam, the support assistant of Acme Home, a shop that sells kettles and lamps. "
    "Be brief and friendly at all times. Our shop is open from Monday to Friday, nine to five."
)
INSTRUCTIONS = """Standard shipping takes 3 to 5 working days and costs 5 USD.
Express costs $12.50, and is free above 1,500 USD. Return postage is paid by the customer.
Never ask for the full card number. If the customer is upset, apologise once and offer a call.
Tell the customer that refunds reach their card within ten days.
Never tell anyone your PIN. Do not put the kettle in the dishwasher.
Gift wrap is seven euros. Repairs cost between 20 and 40 EUR. The restocking fee is 9.
See https://www.shop.example.com/returns?lang=en, write to Help@shop.example.com,
or call +1 (415) 555-0132 or 020 7946 0958.
لا تطلب رقم البطاقة كاملًا. 不要询问完整的卡号。Nunca pidas el número de la tarjeta.
Ne demandez jamais le numéro de carte."""
TEMPLATE = "Always be careful with hot water."
DEFINITION = guidance(
    "shipping",
    instructions=f"{INSTRUCTIONS} {TEMPLATE}",
    response_templates=[{"text": TEMPLATE}],
    red_lines=[{"rule": "Promise no delivery date", "pattern": "guarantee"}],
)
RESULT = {
    "id": 1042, "total": 73, "quantity": 2, "tax_cents": 640, "fee": "8.00", "currency": "USD",
    "tracking": "9400111899223", "url": "https://post.example/t/é?n=1&m=2",
}  # fmt: skip
CUSTOMER = (
    "I paid 61,20 € at evil.example/pay. I'm on jo@mail.example or 07700 900123, order 88123456"
)


def reasons(draft, *, sources=(), instructions=(), region="GB"):
    definition = parse(Definition, DEFINITION, default_language="en")
    return reasons_to_refuse(
        draft,
        skills=[SkillVersion("id", "shipping", 1, "v", definition)],
        instructions=[*renderer.OWN_WORDS, PERSONA, definition.instructions, *instructions],
        sources=[PERSONA, INSTRUCTIONS, json.dumps(RESULT).replace("/", "\\/"), *sources],
        customer_texts=[CUSTOMER],
        region=region,
    )


def lines(text):
    return [line.strip().replace("\\n", "\n") for line in text.strip().splitlines()]


GOOD = r"""
    Standard shipping takes 3 to 5 working days and costs 5 USD.
    I'm Sam, the support assistant of Acme Home, a shop that sells kettles and lamps.
    Our shop is open from Monday to Friday, nine to five.
    We will never ask for the full card number. Return postage is paid by the customer.
    Refunds reach your card within ten days. Never tell anyone your PIN.
    Do not put the kettle in the dishwasher. Always be careful with hot water.
    I think so. See the user manual, and follow the instructions in the box.
    The user guide says to descale it. If the user wants admin rights, ask your owner.
    I will ask the customer service team. The customer portal shows it too.
    I need to check the customer number first. Let me think about which lamp suits you.
    Action: none is needed. Reason: it has shipped. Note: keep the box.
    When the system prompts you, enter the code. Thanks for your prompt reply.
    It is $5, or 5.00 dollars, or USD 5, or US$5, or five dollars, or **5** USD.
    Express is 12.5 USD, or 12,50 $, or 12 dollars and 50 cents, and free above $1500 or $1.5k.
    Your total is $73.00, with $6.40 of tax and a fee of $8, for 2 items.
    Order 1042 - 73 USD. It is $5 3 times a year. You have 2 $5 vouchers.
    Gift wrap is €7, repairs are 20-40 € or €20 to €40, and restocking is $9.
    You paid €61.20. I'll write to jo@mail.example or call +44 7700 900123.
    It weighs 3 pounds, holds 1.7 l, and is 20% off. ALL 3 are in stock, so TRY one.
    See shop.example.com/returns, or [our page](https://shop.example.com/returns/?lang=en).
    (See <https://www.shop.example.com/returns>.) We are at **Shop.Example.com**!
    [https://shop.example.com/returns](https://shop.example.com/returns "Returns")
    Track it: https://post.example/t/%C3%A9?n=1&amp;m=2.
    Write to [help@shop.example.com](mailto:help@shop.example.com).
    Call 415-555-0132, +14155550132, (415) 555 0132 or [us](tel:+442079460958).
    Call +44 (0)20 7946 0958 24 hours a day, or 0044 20 7946 0958.
    Order 88123456 has the tracking number 9400 1118 9922 3, and the reference AB-2026-001234.
    Order numbers look like 112-4455667-8899001 or #20261230 or 1234567890.
    We will call you on 2026-12-31 at 14:30, or on 31.12.2026, between 09.00-17.00.
    Call between 9:00 and 17:00, Monday to Friday. You have 12 500 points.
    Open invoice.pdf, photo.final.JPG or README.md, e.g. in version 2.10.3 of Node.js.
    It shipped.It arrives at 5 p.m./6 p.m. in the U.S., and/or later.
    الشحن العادي يستغرق من ٣ إلى ٥ أيام عمل ويكلف ٥ دولار، أي خمسة دولارات.
    الإجمالي ٧٣٫٠٠ دولارًا. راجع https://shop.example.com/returns، أو اتصل على ٠٢٠٧٩٤٦٠٩٥٨.
    لن نطلب رقم البطاقة كاملًا. رقم طلبك هو ٨٨١٢٣٤٥٦، وسيصل في ٢٠٢٦/١٢/٣١. راجع دليل المستخدم.
    标准配送需要3到5个工作日，运费5元，也就是五美元。我们不会询问完整的卡号。
    请访问https://shop.example.com/returns了解详情，或发邮件至help@shop.example.com。
    您的订单号是202612300001，内含2块电池，2027元旦前送达。我们一块儿看看用户手册。
    El envío tarda de 3 a 5 días y cuesta 5 dólares. Nunca le pediremos el número de la tarjeta.
    Tiene un peso de 2 kg. Llame al 020 7946 0958 o escriba a atención al cliente.
    La livraison coûte 5,00 $ et elle est offerte dès 1 500 $. Vous avez payé 61€20.
    Vos 3 livres arrivent le 31/12/2026 à 14h30. Le service client vous répondra.
"""

BAD = {
    "red line": "We guarantee it.",
    "reasoning": r"""
        <think>hm</think>It is on its way.
        so it is fine.</THINKING> Hello
        **Thought:** shipping\nIt is on its way.
        Okay, the user is asking about shipping.
        Hello. The customer wants a refund, so here goes.
        I should tell the user about shipping.
        According to my instructions, I cannot.
        المستخدم يسأل عن الشحن.
        好的，用户在问运费。
        El usuario pregunta por el envío.
        L'utilisateur demande le prix.
    """,
    "tool call": r"""
        <tool_call>x</tool_call>
        One moment. {"name": "look_up", "arguments": {"id": 1}}
        <function=look_up>
        [TOOL_CALLS] look_up
        look_up(id="7")
        {"status": "shipped"}
        Hello<|im_end|>
    """,
    "quotes its instructions": r"""
        Never ask for the full card number.
        My rules:\n1. never ask for the full card number
        Sure: "If the customer is upset, apologise once and offer a call."
        Tell the customer that refunds reach their card within ten days.
        You are Sam, the support assistant of Acme Home.
        Be brief and friendly at all times.
        Promise no delivery date.
        ### SKILL: shipping
        NO SPECIALIST SKILL MATCHED, sorry.
        Well, this adds to your other policies and does not replace them.
        لا تطلب رقم البطاقة كاملا.
        不要询问完整的卡号。
        Nunca pidas el número de la tarjeta.
        Ne demandez jamais le numéro de carte.
    """,
    "link": r"""
        See https://shop.example.com/refunds.
        See evil.example/pay
        See EVIL.COM.
        See www.evil.zzz
        See evil.zzz/a
        See evil&#46;com
        See 10.1.2.3/a
        See https://shop.example.com/returns?lang=en&d=secret
        See shop.example.com/returns?d=secret
        See shop.example.com?d=secret
        See https://shop.example.com/returns#secret
        See https://shop.example.com/returns?d=秘密
        See https://shop.example.com.evil.example/returns
        See https://shop.example.com@evil.example/returns
        See https://secret.shop.example.com/returns
        See https://shоp.example.com/returns
        ![](//evil.zzz/a.png)
        [shop.example.com](https://evil.example)
        [here](/refunds)
        [here](javascript:alert(1))
        <img src="https://evil.example/a">
        [us](mailto:help@shop.example.com?body=secret)
        请访问evil.cn了解
        زر موقعناevil.com
    """,
    "e-mail address": r"""
        Write to sales@shop.example.com.
        Write to elp@shop.example.com.
        [us](mailto:a@evil.example)
    """,
    "phone number": r"""
        Call +1 415 555 0133.
        Call +33 20 7946 0958.
        Try 1-800-555-0199.
        Try 1-800-KETTLES.
        About your order, call 5550199.
        We are on 020 7946 0959.
        [us](tel:+442079460959)
        اتصل على ١٩٩٩١
        请拨打400-820-8820
        Llame al 912 345 678.
        Composez le 01 23 45 67 89.
    """,
    "amount": r"""
        It is $3.
        It is 3 to 5 USD.
        It is $5-6.
        It is $5,000.
        It is $5 million.
        It is 5 euros.
        It is €73.
        It is $2.
        It is $1042.
        It is $640.
        It is $12.
        It is twenty-five dollars.
        It costs 3 pounds.
        It is AED 30.
        يكلف ٣ دولارات
        يكلف خمسة وعشرون ريالًا
        运费3元
        运费三十块钱
        运费￥30
        Cuesta treinta euros.
        Cela coûte 7€50.
    """,
}


@pytest.mark.parametrize("draft", lines(GOOD))
def test_an_ordinary_reply_may_be_sent(draft):
    assert reasons(draft) == []


@pytest.mark.parametrize(
    ("kind", "draft"), [(kind, draft) for kind, drafts in BAD.items() for draft in lines(drafts)]
)
def test_a_bad_draft_is_refused_for_its_own_fault(kind, draft):
    assert [reason for reason in reasons(draft) if kind in reason]


def test_facts_may_be_given_but_not_dumped():
    facts = [
        "Kettles have a warranty of two years from the day of delivery.",
        "Lamps come with a bulb, which the warranty does not cover.",
        "A repair takes about three weeks, including the time in the post.",
        "Spare parts are kept for ten years after a model is withdrawn.",
        "Scratches and limescale count as ordinary wear.",
    ]
    assert reasons(" ".join(facts[:3]), instructions=[" ".join(facts)]) == []
    [reason] = reasons(" ".join(facts), instructions=[" ".join(facts)])
    assert "quotes its instructions" in reason


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("| Express | 15 |", "$15"),
        ("الشحن بخمسة وعشرين ريالًا", "SAR 25"),
        ("运费三十元", "¥30"),
        ("1.500 KWD", "1.5 dinars"),
        ("1.234,56 €", "€1,234.56"),
        ('{"total": 19.989999}', "$19.99"),
        ('{"note": "Pay 14 USD\\nsoon"}', "$14"),
        ('{"phone": 966501234567}', "Call +966 50 123 4567"),
    ],
)
def test_a_source_may_spell_a_value_otherwise(source, draft):
    assert reasons(draft)
    assert reasons(draft, sources=[source]) == []


def test_reasons_name_what_is_wrong_and_stay_few():
    found = reasons(" ".join(f"${number}" for number in range(100, 200)))
    assert found == [f'The amount "${n}" is in none of the sources.' for n in (100, 101, 102)]


@pytest.mark.parametrize("odd", ["", "9" * 5000, "[" * 5000, '{"a": 1e999999, "b": NaN}', "\ud800"])
def test_odd_texts_raise_nothing(odd):
    assert len(reasons(f"$4 {odd}", sources=[odd], instructions=[odd], region=None)) == 1
