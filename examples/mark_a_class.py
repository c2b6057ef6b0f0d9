"""A teacher marks several students' answers to one question."""

import symreg

solution = symreg.regress(x=[2, 4, 5, 7, 8, 10], y=[41, 50, 58, 61, 72, 78])
handed_in = [
    {"b1": "4.64", "b0": "32.16"},
    {"b1": "4.643", "b0": "87.86"},
    {"Sxy": "2355", "b1": "56.07"},
]

for number, figures in enumerate(handed_in, 1):
    marks = solution.check(figures).to_dict()["check"]["claims"]
    for key, mark in marks.items():
        print(f"student {number}: {key} = {mark['given']}: {mark['verdict']}", *mark["mistakes"])
