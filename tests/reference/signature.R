# Freezes R's penalised and stepwise Cox models with two terms that are always kept.
# From the project's folder: Rscript tests/reference/signature.R
suppressMessages({library(survival); library(glmnet); library(jsonlite)})
d <- read.csv("tests/reference/simulated.csv")
genes <- paste0("g", 1:12)
y <- Surv(d$time, d$event)
x <- as.matrix(d[genes])
kept <- c("g11", "g12")
fit <- function(alpha, lambda, free) {
  model <- glmnet(x, y, family = "cox", cox.ties = "efron", alpha = alpha, lambda = lambda,
    penalty.factor = as.numeric(!genes %in% free), control = list(thresh = 1e-18, maxit = 1e7))
  list(penalty = lambda, coefficients = as.list(model$beta[, 1]))
}
# Ridge has no argument for its penalty, so this is one on its path: a tenth of events / n a marker.
ridge_penalty <- function(markers) 0.1 * mean(d$event) * markers
full <- coxph(reformulate(genes, "y"), d)
write_json(list(
  lasso = fit(1, 0.05, NULL),
  lasso_unpenalized = fit(1, 0.05, kept),
  ridge = fit(0, ridge_penalty(12), NULL),
  ridge_unpenalized = fit(0, ridge_penalty(10), kept),
  stepwise_unpenalized = as.list(coef(step(full, list(lower = reformulate(kept), upper = full), trace = 0))),
  versions = c(list(R = format(getRversion())), sapply(c("survival", "glmnet"), function(p) format(packageVersion(p)), simplify = FALSE))
), "tests/reference/signature.json", digits = I(16), auto_unbox = TRUE)
