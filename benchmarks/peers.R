# Times one job of an R peer: Rscript peers.R JOB FILE. Prints the seconds, then the answers.
# Needs survivalROC, riskRegression and glmnet.
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
d <- read.csv(arguments[2])
times <- 1:5 * 365
suppressMessages(library(survival))
needed <- c(km = "survivalROC", nne = "survivalROC", se = "riskRegression", lasso = "glmnet")[[job]]
if (!suppressMessages(require(needed, character.only = TRUE))) quit(status = 3)

heagerty <- function(...) sapply(times, function(t) survivalROC(d$time, d$event, d$score, predict.time = t, ...)$AUC)
x <- as.matrix(d[-(1:2)])
run <- switch(job,
  km = function() heagerty(method = "KM"),
  nne = function() heagerty(span = 0.25 * nrow(d)^-0.2),
  se = function() {
    data.table::setDTthreads(1)
    Hist <- prodlim::Hist
    fit <- Score(list(d$score), Hist(time, event) ~ 1, d, times = times, metrics = "auc", null.model = FALSE)
    c(fit$AUC$score$AUC, fit$AUC$score$se)
  },
  lasso = function() cv.glmnet(x, Surv(d$time, d$event), family = "cox", cox.ties = "efron")
)
seconds <- c()
while (sum(seconds) < 1) seconds <- c(seconds, system.time(answer <- run())[["elapsed"]])
if (job == "lasso") { # the coefficients at survroc's penalty, converged further than by default
  fit <- glmnet(x, Surv(d$time, d$event), family = "cox", cox.ties = "efron", lambda = as.numeric(arguments[3]), control = list(thresh = 1e-14))
  answer <- as.numeric(coef(fit))
}
cat(format(c(min(seconds), answer), digits = 17))
