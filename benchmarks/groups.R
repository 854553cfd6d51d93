# Times R's risk groups: Rscript groups.R groups FILE. Needs maxstat. Prints seconds and then answers,
# first for survdiff, coxph and concordance together, and then for the log-rank cutpoint.
suppressMessages(library(survival))
if (!suppressMessages(require(maxstat))) quit(status = 3)
d <- read.csv(commandArgs(trailingOnly = TRUE)[2])

groups <- function() {
  y <- Surv(d$time, d$event)
  high <- d$score > median(d$score)
  exact <- coxph.control(timefix = FALSE) # R would merge times that are all but equal
  c(
    survdiff(y ~ high)$pvalue,
    exp(coef(coxph(y ~ high, control = exact))),
    concordance(y ~ d$score, reverse = TRUE, timefix = FALSE)$concordance
  )
}
cutpoint <- function() maxstat.test(Surv(time, event) ~ score, d, smethod = "LogRank")$estimate

for (job in c(groups, cutpoint)) {
  calls <- ceiling(5000 / nrow(d)) # R's clock counts whole milliseconds
  seconds <- c()
  while (sum(seconds) < 0.6) {
    seconds <- c(seconds, system.time(for (i in seq_len(calls)) answer <- job(), FALSE)[[1]])
  }
  cat(format(c(min(seconds) / calls, answer), digits = 17), "\n")
}
