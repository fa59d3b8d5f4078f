"""The same documents of 1990, one for each word, in several formats."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

from tests.archive.samples import jsonl, zipped


def sentence(word):
    return f"The old plane landed near {word} today"


def rows(words):
    return [{"date": "1990", "text": sentence(word)} for word in words]


def as_csv(words):
    return "date,text\n" + "".join(f"1990,{sentence(word)}\n" for word in words)


def as_parquet(words):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows(words)), content)
    return content.getvalue()


def as_tei(words):
    header = "<teiHeader><profileDesc><creation><date when='1990'/></creation></profileDesc></teiHeader>"
    works = "".join(f"<TEI>{header}<text><p>{sentence(word)}</p></text></TEI>" for word in words)
    return f"<teiCorpus>{works}</teiCorpus>"


def as_conllu(words):
    lines = []
    for word in words:
        lines += ["# newdoc", "# date = 1990"]
        for number, form in enumerate(sentence(word).split(), 1):
            lines.append(f"{number}\t{form}\t{form.lower()}\tNOUN" + "\t_" * 6)
        lines.append("")
    return "\n".join(lines) + "\n"


def as_jsonl(words):
    return jsonl(*rows(words))


def as_zip(words):
    first, *others = words
    return zipped({f"1990-{first}.txt": sentence(first), "rows.jsonl": as_jsonl(others)})


FORMATS = {"csv": as_csv, "parquet": as_parquet, "xml": as_tei, "conllu": as_conllu, "zip": as_zip}
