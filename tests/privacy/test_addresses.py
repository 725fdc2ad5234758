import pytest

from nirboard.privacy import DEMO_KEY
from nirboard.privacy.addresses import canonical, spellings


@pytest.mark.parametrize(
    "spelling",
    [
        "Zoë.Ng@Example.org",
        " ZOË.NG@EXAMPLE.ORG ",
        "zoe\N{COMBINING DIAERESIS}.ng@example.org",
        "mailto:zoë.ng@example.org",
        "Zoë Ng <Zoë.Ng@example.org>",
    ],
)
def test_every_spelling_of_an_address_is_one_person(spelling):
    assert DEMO_KEY.pseudonym("user", spelling) == DEMO_KEY.pseudonym_as_spelt("zoë.ng@example.org")


@pytest.mark.parametrize("user", ["U04AbC", "@Kim", "Kim@Laptop", "a@b.org, C@d.org"])
def test_other_ids_keep_their_case(user):
    assert canonical(user) == user
    assert list(spellings(user)) == [user]


@pytest.mark.parametrize(
    "stored",
    [
        "Pat.Ng@Example.org",
        "pAT.nG@eXAMPLE.ORG",
        "JeanLuc.McDonald@ExampleCorp.com",
        "A.LONGER.NAME@example.org",
    ],
)
def test_the_spelling_in_an_old_lake_is_found_from_another(stored):
    assert stored in spellings(stored.lower())
