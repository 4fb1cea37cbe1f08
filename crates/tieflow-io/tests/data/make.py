"""Writes the other files of the tests: python make.py

It needs pandas, NetworkX, openpyxl, odfpy, xlwt, pyarrow and pyreadstat.
"""

import networkx as nx
import pandas as pd
import pyreadstat
import xlwt

ids = ["ann", "bo", "Zoë", "di"]
graph = nx.DiGraph()
graph.add_nodes_from(reversed(ids))
graph.add_edges_from([("ann", "bo"), ("bo", "ann"), ("Zoë", "ann")])
nx.set_node_attributes(graph, {"ann": 12.5, "Zoë": 1.125, "di": 13.0}, "age")
nx.write_graphml(graph, "wave.graphml")
nx.write_pajek(nx.from_pandas_adjacency(nx.to_pandas_adjacency(graph), nx.DiGraph), "wave.net")

drink = ["never", "weekly", "daily"]
pupils = pd.DataFrame(
    {
        "id": ids,
        "sex": pd.Categorical(["girl", "boy", "girl", None]),
        "age": pd.Series([12.5, None, 1.125, 13], dtype="float32"),
        "drink": pd.Categorical(["never", "weekly", "daily", "never"], drink),
        "height": pd.Series([1.3, 1.4, 1.5, 1.6], dtype="float32"),
        "marks": [1, 2, 8, 3],
    }
)
labels = {"marks": {8: "Don't know"}}
pupils.to_stata("pupils-114.dta", write_index=False, version=114, value_labels=labels)
pupils.to_stata("pupils-118.dta", version=118, convert_strl=["id"], value_labels=labels)

times = pd.to_datetime(["2009-06-29 08:00", "2009-06-30 08:00"])
mail = pd.DataFrame({"from": [1, 3], "to": [2, 1], "time": times})
mail.to_stata("mail.dta", write_index=False, version=117, convert_dates={"time": "tc"})

with pd.ExcelWriter("study.xlsx", engine="openpyxl") as book:
    nx.to_pandas_adjacency(graph).to_excel(book, sheet_name="Wave #1", startrow=2, startcol=1)
    book.sheets["Wave #1"]["B1"] = "Friendship in the spring"
    pupils.to_excel(book, sheet_name="pupils", index=False)
    book.sheets["pupils"]["G1"], book.sheets["pupils"]["G2"] = "room", 7
    book.sheets["pupils"].merge_cells("G2:G4")
    mail.to_excel(book, sheet_name="mail", index=False)
    pd.DataFrame({"id": ["ann"], "age": ["=6+6"]}).to_excel(book, sheet_name="sums", index=False)
    book.book.create_sheet("empty")

pupils["drink"] = pupils["drink"].cat.as_ordered()
pupils.to_parquet("pupils.parquet", row_group_size=2, compression="zstd")
mail.to_parquet("mail.parquet")

coded = pupils.assign(sex=[2, 1, 2, None], drink=[1, 2, 3, 1], marks=[1, 95, 8, 3])
pyreadstat.write_sav(
    coded,
    "pupils.sav",
    variable_value_labels={"sex": {1: "boy", 2: "girl"}, "drink": dict(enumerate(drink, 1))},
    missing_ranges={"marks": [8, {"lo": 90, "hi": 99}]},
    row_compress=True,
)
pyreadstat.write_sav(mail, "mail.sav", compress=True)

# The last two columns are one merged cell for three pupils.
seated = pupils.assign(room=[7, None, None, None], floor=None)
with pd.ExcelWriter("pupils.ods") as book:
    seated.to_excel(book, sheet_name="pupils", index=False)
    mail.to_excel(book, sheet_name="mail", index=False)
    merged = book.sheets["pupils"].childNodes[1].childNodes[6]
    merged.setAttribute("numberrowsspanned", 3)
    merged.setAttribute("numbercolumnsspanned", 2)

book = xlwt.Workbook()
for name, table in ("pupils", pupils), ("mail", mail):
    sheet = book.add_sheet(name)
    for i, row in enumerate([table.columns, *table.itertuples(index=False)]):
        for j, cell in enumerate(row):
            style = "YYYY-MM-DD hh:mm" if isinstance(cell, pd.Timestamp) else "General"
            sheet.write(i, j, "" if pd.isna(cell) else cell, xlwt.easyxf(num_format_str=style))
sheet = book.get_sheet("pupils")
sheet.write(0, 6, "room")
sheet.write(0, 7, "floor")
sheet.write_merge(1, 3, 6, 7, 7)
book.save("pupils.xls")
