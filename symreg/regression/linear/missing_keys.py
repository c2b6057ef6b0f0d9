"""A key that a linear model has only with some option is refused by naming that option."""

import re
from dataclasses import fields

from symreg.core.answers import Answer
from symreg.core.errors import InputError

# A bare y_hat is not here: with no point it means the fitted values, and the working then names --at.
_SUPPLIED_BY = {
    "se_mean|se_pred|(mean|pred)_(low|high)": "--at, the point to predict at",
    "x_hat": '--both-lines and a value of y, as in --at "y=10"',
    "durbin_?watson|dw|breusch_?pagan|jarque_?bera|p_(bp|jb|lof)|ss(pe|lf)|f_lof": "--diagnostics",
    "(max_)?(leverage|cooks_d)|skewness|kurtosis|standardized|studentized": "--diagnostics",
    r"vif(_\w+)?": "--diagnostics",
    "(sse|df)_reduced|ss_extra|[fp]_partial": "--versus, the smaller model",
    "cp|aic": "--select",
    "y_hat_decoded": "--at, with --code or a transformed response",
    r"(b\d+|[ab]_xy)_decoded": "--code",
}


class _AnswerNamingOptions(Answer):
    def place_printed_as(self, name: str) -> str | None:
        if place := super().place_printed_as(name):
            return place
        plain = re.sub(r"[\s–-]+", "_", name.partition("[")[0].strip()).casefold()
        for pattern, option in _SUPPLIED_BY.items():
            if re.fullmatch(pattern, plain) and not any(
                re.fullmatch(pattern, key.casefold()) for key in self.work.sheet
            ):
                raise InputError(f"{name} needs {option}.")
        return None


def naming_options(answer: Answer) -> Answer:
    return _AnswerNamingOptions(**{field.name: getattr(answer, field.name) for field in fields(answer)})
