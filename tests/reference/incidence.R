# Freezes survfit's risks. From the project's folder: Rscript tests/reference/incidence.R
library(survival)
d <- read.csv("tests/reference/simulated.csv")
km <- summary(survfit(Surv(time, event) ~ 1, d))
aj <- summary(survfit(Surv(time, factor(cause)) ~ 1, d))
jsonlite::write_json(list(
  versions = list(survival = as.character(packageVersion("survival"))),
  km = list(time = km$time, risk = 1 - km$surv, se = km$std.err, at_risk = km$n.risk),
  aj = list(time = aj$time, risk = aj$pstate[, 2], se = aj$std.err[, 2], low = aj$lower[, 2], high = aj$upper[, 2])
), "tests/reference/incidence.json", digits = I(16), auto_unbox = TRUE, na = "null")
