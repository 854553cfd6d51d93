# Times jobs in R: Rscript performance.R JOB FILE. Prints the seconds, then the answers.
arguments <- commandArgs(trailingOnly = TRUE)
d <- read.csv(arguments[2], colClasses = "numeric")
suppressMessages(library(survival))
y <- Surv(d$time, d$event)
horizon <- 5 * 365

c_index <- function(timewt) {
  fit <- concordancefit(y, d$risk, timewt = timewt, reverse = TRUE, timefix = FALSE)
  c(fit$concordance, sqrt(fit$var))
}
# The curve and its ICI alone: survroc's call also gives the slope and the O/E ratio.
ici <- function() {
  z <- log(-log1p(-d$risk))
  k <- quantile(z, c(0.1, 0.5, 0.9))
  cube <- function(j) pmax(z - k[j], 0)^3
  bend <- (cube(1) - (cube(2) * (k[3] - k[1]) - cube(3) * (k[2] - k[1])) / (k[3] - k[2])) / (k[3] - k[1])^2
  fit <- coxph(Surv(pmin(d$time, horizon), d$event * (d$time <= horizon)) ~ z + bend, timefix = FALSE)
  hazard <- max(survfit(fit, se.fit = FALSE)$cumhaz)
  mean(abs(1 - exp(-hazard * exp(fit$linear.predictors)) - d$risk))
}
run <- switch(arguments[1], harrell = function() c_index("n"), uno = function() c_index("n/G2"), ici = ici)

# R's clock counts whole milliseconds, so a short job is timed many times over.
repeats <- max(1, 10000 %/% nrow(d))
seconds <- c()
while (sum(seconds) < 0.25) {
  seconds <- c(seconds, system.time(for (i in seq_len(repeats)) answer <- run(), gcFirst = FALSE)[["elapsed"]])
}
cat(format(c(min(seconds) / repeats, answer), digits = 17))
