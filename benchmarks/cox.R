# Times a Cox job in R: Rscript cox.R JOB FILE. Prints the seconds, then the answers.
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
d <- read.csv(arguments[2])
suppressMessages(library(survival))
if (job == "validate" && !suppressMessages(require(rms))) quit(status = 3)

formula <- Surv(time, event) ~ g0 + g1 + g2 + g3 + g4
if (job == "validate") fit <- cph(formula, d, x = TRUE, y = TRUE)
run <- switch(job,
  fit = function() coef(coxph(formula, d)),
  validate = function() (1 + validate(fit, B = 20)["Dxy", "index.orig"]) / 2
)
# R's clock counts whole milliseconds, so a short job is timed many times over.
repeats <- if (job == "fit") max(1, 10000 %/% nrow(d)) else 1
seconds <- c()
while (sum(seconds) < 0.5) {
  seconds <- c(seconds, system.time(for (i in seq_len(repeats)) answer <- run())[["elapsed"]])
}
cat(format(c(min(seconds) / repeats, answer), digits = 17))
