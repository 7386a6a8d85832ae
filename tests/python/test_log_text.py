"""Delimited text as people save it."""

import numpy as np
import pytest

import robsid

ROWS = 40
VALUES = np.round(np.random.default_rng(0).normal(0, 3, (ROWS, 3)), 4)


def body(separator=",", spell=str, values=VALUES, end="\n"):
    return "".join(separator.join(spell(v) for v in row) + end for row in values.tolist())


def commas(value):
    return str(value).replace(".", ",")


def lines_with(text, change):
    return "".join(change(k, line) + "\n" for k, line in enumerate(text.splitlines()))


PLAIN = "a,b,c\n" + body()
NAMED = {
    "semicolons": "a;b;c\n" + body(";"),
    "decimal commas": "a;b;c\n" + body(";", commas),
    "decimal commas and tabs": "a\tb\tc\n" + body("\t", commas),
    "decimal commas and blanks": "a b c\n" + body(" ", commas),
    "decimal commas in quotes": "a,b,c\n" + body(",", lambda v: f'"{commas(v)}"'),
    "bars": "a|b|c\n" + body("|"),
    "aligned": "    a    b    c\n" + body("", "{:>12}".format),
    "tabs that align": "a\tb\tc\n" + body("\t\t"),
    "padding": " a , b , c \n" + body(" , "),
    "CR LF": PLAIN.replace("\n", "\r\n"),
    "CR CR LF": PLAIN.replace("\n", "\r\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN[:-1],
    "byte-order mark": "\ufeff" + PLAIN,
    "sep line": "sep=;\na;b;c\n" + body(";"),
    "comments": "# one, two, three: 3\n% rate = 5\n" + PLAIN.replace("\n", "\n# pause\n", 9),
    "commented header": "# made by a script\n# a,b,c\n" + body(),
    "titles": "Plant report,,\n,,\nRate,100,Hz\n2024-03-01\n" + PLAIN,
    "LabVIEW": "Samples\t40\t40\t\nX0\t0\t0\t\n***End***\t\t\t\na\tb\tc\tComment\n" + body("\t"),
    "single quotes": "'a','b','c'\n" + body(),
    "parts of a date": "year,month,a,b,c\n"
    + lines_with(body(), lambda k, s: f"{2000 + k // 12},{k % 12 + 1},{s}"),
    "group row": "Tank,,Pipe\n" + PLAIN,
    "units": "a,b,c\nm,l/s,1\n" + body(),
    "descriptions and units": "a,b,c\nThe level,The flow,A ratio\n[m],[l/s],[-]\n" + body(),
    "R's row names": '"a","b","c"\n' + lines_with(body(), lambda k, line: f'"{k + 1}",{line}'),
    "unnamed index": ",a,b,c\n" + lines_with(body(), lambda k, line: f"{k * k},{line}"),
    "row counter": "k,a,b,c\n" + lines_with(body(), lambda k, line: f"{k},{line}"),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "trailing separators in rows": "a,b,c\n" + body(end=",\n"),
    "blank rows": PLAIN.replace("\n", "\n\n  \n", 5) + ",,\n" * 3000,
    "plus signs": "a,b,c\n" + body(",", "{:+}".format),
    "Fortran": "a b c\n" + body(" ", lambda v: f"{v:.8E}".replace("E", "D")),
    "minus signs": PLAIN.replace("-", "\N{MINUS SIGN}"),
    "totals": PLAIN + "Total,1,2\n\nEnd of report\n",
    "unfinished last row": PLAIN + "0.5,0.",
    "remarks": "a,b,c,remark\n" + body(end=',"valve 3, ""open""\nagain"\n'),
    "sparse remarks": "a,b,c,remark\n" + lines_with(body(), lambda k, s: s + ",seen" * (k == 7)),
    "ditto marks": "a,b,c,remark\n" + body(end=',"\n'),
    "a constant given once": "a,b,c,Ts\n" + lines_with(body(), lambda k, s: f"{s},{'4' * (k < 1)}"),
}
UNNAMED = {
    "commas": body(),
    "blanks": body("   ", "{:.6e}".format),
    "decimal commas": body(";", commas),
    "a title": "Monday's test of the big tank\n" + body(" "),
    "pandas' numbers": "0,1,2\n" + body(),
    "a counter": lines_with(body(), lambda k, line: f"{k + 1},{line}"),
    "a time": lines_with(body(), lambda k, line: f"{k / 4},{line}"),
}


@pytest.mark.parametrize("form", NAMED)
def test_named_columns_read_alike(read, form):
    log = read(NAMED[form])
    assert log.states == ["a", "b", "c"]
    np.testing.assert_array_equal(log.x, VALUES)


@pytest.mark.parametrize("form", UNNAMED)
def test_unnamed_columns_read_alike(read, form):
    log = read(UNNAMED[form])
    assert log.states == ["x1", "x2", "x3"]
    np.testing.assert_array_equal(log.x, VALUES)


def test_what_is_skipped_is_told(read):
    messages = [
        notice.message for notice in read("Report\na,b,c\nm,m,m\n" + body() + "Sum,1,2").notices
    ]
    assert len(messages) == 3
    assert all(
        word in text for word, text in zip(["Report", "m,m,m", "Sum"], messages, strict=True)
    )


def test_names_with_spaces_between_blanks(read):
    assert read("a (m) b (s) c\n" + body(" ")).states == ["a (m)", "b (s)", "c"]
    assert read("tank level   flow   air temp\n" + body(" ")).states[2] == "air temp"


def test_names_that_start_with_digits(read):
    assert read("10TI101,5V,2nd\n" + body()).states == ["10TI101", "5V", "2nd"]


def test_two_columns_under_pairs_of_details(read):
    log = read("Source,Plant A\nlevel,flow\nm,l/s\n" + body(values=VALUES[:, :2]))
    assert log.states == ["level", "flow"]


def test_one_column(read):
    one = VALUES[:, :1]
    np.testing.assert_array_equal(read("level\n" + body(";", commas, one)).x, one)
    np.testing.assert_array_equal(
        read("level\n1.5\n2.5\n\n4.5\n5.5\n\n").x.T, [[1.5, 2.5, np.nan, 4.5, 5.5]]
    )


@pytest.mark.parametrize(
    ("separator", "group", "mark"),
    [(";", ".", ","), (";", "\u00a0", ","), ("\t", ",", "."), (";", "'", ".")],
)
def test_thousands(read, separator, group, mark):
    large = np.round(1000 * VALUES, 1)
    marks = str.maketrans({",": group, ".": mark})
    text = (
        separator.join("abc") + "\n" + body(separator, lambda v: f"{v:,}".translate(marks), large)
    )
    np.testing.assert_array_equal(read(text).x, large)


def test_a_mark_that_could_be_either_is_asked_about(read):
    text = "a\tb\n" + "".join(f"{k % 7 + 1},{k * 37 % 900 + 100}\t{k * k}\n" for k in range(ROWS))
    with pytest.raises(robsid.InputError, match="decimals or thousands"):
        read(text)
    assert read(text, decimal=",").x[0, 0] == 1.1
    assert read(text, decimal=".").x[0, 0] == 1100


@pytest.mark.parametrize(
    "cell", ["", "NaN", "NA", "n/a", "null", "-inf", "#DIV/0!", "#N/A", "-999.0", "Bad"]
)
@pytest.mark.parametrize("row", [0, 5, ROWS - 1])
def test_missing_values(read, cell, row):
    text = "a,b,c\n" + lines_with(body(), lambda k, s: cell + s[s.index(",") :] if k == row else s)
    expected = VALUES.copy()
    expected[row, 0] = np.nan
    np.testing.assert_array_equal(read(text, missing=[-999, "Bad"]).x, expected)


def test_no_step_crosses_an_empty_row_or_a_second_header(read):
    for seam in (",,\n", "a,b,c\n"):
        x = read(PLAIN + seam + body()).x
        assert np.isnan(x[ROWS]).all()
        np.testing.assert_array_equal(x[ROWS + 1 :], VALUES)


@pytest.mark.parametrize(
    "cell", ["1.O7", "Bad", "about 3", "1.5.2", "0x10", "1e", "-", "12 V", "(1.5)"]
)
@pytest.mark.parametrize("row", [0, 5, ROWS - 1])
@pytest.mark.parametrize("end", ["\n", "\r\r\n", "\r"])
def test_other_text_is_an_error_with_its_place(read, cell, row, end):
    text = "a,b,c\n" + lines_with(body(), lambda k, s: f"1.5,{cell},2.5" if k == row else s)
    with pytest.raises(robsid.InputError) as error:
        read(text.replace("\n", end))
    assert f'log.csv, line {row + 2}, column 2 ("b"): "{cell}"' in str(error.value)
    assert len(read(text, ignore="b").x) == ROWS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        ("a,b,c\n", "no rows"),
        (PLAIN + "1,2\n" + body(), "line 42, the row has 2 cells in place of 3"),
        (PLAIN + "1,2,3,4\n" + body(), "line 42, the row has 4 cells in place of 3"),
        ("a,b,c\n" + body(",", commas), "decimal commas need quotes"),
        ("a,b,c\n" + body(",", "{} V".format), "line 2, column 1"),
        (b"a,b,\xb0C\n" + body().encode(), "line 1: these bytes are not UTF-8 .* encoding="),
        (PLAIN.encode("utf-16"), "encoding="),
        (b"\x1f\x8b\x08" + bytes(40), "compressed"),
        ("1," * 100_001 + "1\n", "limit"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_refusals_name_the_cause(read, text, words):
    with pytest.raises(robsid.InputError, match=words):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1252"])
def test_encodings(read, encoding):
    log = read(("a,b,°C\n" + body()).encode(encoding), encoding=encoding)
    assert log.states == ["a", "b", "°C"]
    np.testing.assert_array_equal(log.x, VALUES)


def test_time_along_the_columns(read):
    named = "A title\n" + lines_with(body(values=VALUES.T), lambda k, line: f"{'abc'[k]},{line}")
    assert read(named, transpose=True).states == ["a", "b", "c"]
    for text in (named, body(" ", values=VALUES.T)):
        np.testing.assert_array_equal(read(text, transpose=True).x, VALUES)


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_in_random_dialects_read_back_exactly(read, seed):
    rng = np.random.default_rng(seed)
    rows, cols = rng.choice([3, 30, 300, 6000]), rng.integers(2, 7)
    values = rng.normal(size=(rows, cols)) * 10.0 ** rng.integers(-30, 30, cols)
    values[2:][rng.random((rows - 2, cols)) < rng.choice([0, 0.05])] = np.nan
    values[-1, 0] = 1.25
    separator, end = (
        rng.choice([",", ";", "\t", " ", ", "]),
        rng.choice(["\n", "\r\n", "\r", "\r\r\n"]),
    )
    mark, quote = rng.choice([".", ","]), rng.choice(["", '"'])
    quote = '"' if mark in separator else quote
    spell = [repr, "{:.17e}".format, "{:+.25G}".format][rng.integers(3)]
    remarks = ["ok", f'"one{end}two{separator} ""3"""', '""']
    lines = [[*(f"v{k}" for k in range(cols)), "remark"]] + [
        [*(quote + spell(v).replace(".", mark) + quote for v in row), remarks[pick]]
        for row, pick in zip(values.tolist(), rng.integers(3, size=rows), strict=True)
    ]
    text = end.join(separator.join(line) for line in lines)
    np.testing.assert_array_equal(read(text, threads=rng.integers(1, 6)).x, values)


def test_a_log_whose_lines_grow_shorter_than_its_sample(read):
    long = "1.00000000000000000000000000001,2.00000000000000000000000000001\n" * 3000
    x = read("a,b\n" + long + "3,4\n" * 5000 + long * 4, inputs=[]).x
    assert x.sum(axis=0).tolist() == [30_000, 50_000]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0\n350.5\n351.0\n352.25\n", [350.5, 351, 352.25]),
        ("0\n1\n3\n2.5\n", [0, 1, 3, 2.5]),
        ("0.0\n350.5\n351.5\n", [0, 350.5, 351.5]),
        ("Level\n1,05\n2,5\n", [1.05, 2.5]),
        ("Level\n" + "".join(f"2,{k}\n" for k in range(8)), [2 + k / 10 for k in range(8)]),
    ],
)
def test_a_single_column_settles_its_own_doubts(read, text, values):
    assert read(text).x.ravel().tolist() == pytest.approx(values)


@pytest.mark.parametrize("text", ["0\n350.5\n351.25\n352.75\n", "0\n350\n351\n349\n"])
def test_a_lone_zero_that_may_be_a_header_is_asked_about(read, text):
    with pytest.raises(robsid.InputError, match="pandas gives a Series"):
        read(text)


def test_a_title_over_two_integer_columns_is_not_taken_for_decimal_commas(read):
    text = "Measurements\n512,498\n505,470\n520,1003\n"
    with pytest.raises(robsid.InputError, match="one number or two"):
        read(text)
    assert read(text, separator=",").x.tolist() == [[512, 498], [505, 470], [520, 1003]]
    assert read(text, decimal=",").x.ravel().tolist() == [512.498, 505.47, 520.1003]
