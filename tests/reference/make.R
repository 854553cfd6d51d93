# Freezes R's answers for the tests. From the project's folder: Rscript tests/reference/make.R
suppressMessages({
  library(survival); library(survivalROC); library(riskRegression); library(prodlim)
  library(pROC); library(ROCR); library(glmnet); library(jsonlite)
})
here <- "tests/reference"
freeze <- function(x, name) {
  write_json(x, file.path(here, paste0(name, ".json")), digits = I(16), auto_unbox = TRUE)
}

# A simulated cohort in no order, with tied times and scores, competing events and delayed entry.
set.seed(1)
n <- 120
x <- matrix(round(rnorm(n * 12) + 0.6 * rnorm(n), 3), n, dimnames = list(NULL, paste0("g", 1:12)))
risk <- 0.8 * x[, 1] - 0.5 * x[, 2] + 0.4 * x[, 3]
ends <- cbind(runif(n, 0, 90) * exp(-0.2 * x[, 1]), rexp(n, exp(risk) / 40), rexp(n, 1 / 150))
d <- data.frame(time = ceiling(apply(ends, 1, min)), cause = apply(ends, 1, which.min) - 1)
d$event <- as.integer(d$cause == 1)
d$entry <- floor(d$time * runif(n) * rbinom(n, 1, 0.4)) - 0.5
d$score <- round(risk + rnorm(n, sd = 0.5), 3)
d$tied <- round(d$score + rnorm(n, sd = 0.5), 1)
d$stage <- as.integer(cut(d$score, 5))
write.csv(cbind(d, x), file.path(here, "simulated.csv"), row.names = FALSE)
times <- c(6, 15.5, 30)

heagerty <- function(data, score, at = times, ...) {
  lapply(at, function(t) {
    fit <- survivalROC(data$time, data$event, data[[score]], predict.time = t, ...)
    list(cutoffs = fit$cut.values[-1], tpr = fit$TP, fpr = fit$FP, auc = fit$AUC, survival = fit$Survival)
  })
}
sorted <- d[order(d$time), ] # survivalROC pairs entry with the right rows only in this order
scores <- c(score = "score", tied = "tied", stage = "stage")
pbc <- read.csv("data/pbc.csv")
pbc <- transform(pbc, time = days, event = died)
gbsg2 <- transform(read.csv("data/gbsg2.csv"), time = days)
aucs <- function(...) sapply(heagerty(..., at = 1:5 * 365, method = "KM"), `[[`, "auc")
freeze(list(
  km = lapply(scores, heagerty, data = d, method = "KM"),
  nne = lapply(scores, heagerty, data = d, span = 0.25 * n^-0.2),
  km_entry = heagerty(sorted, "tied", method = "KM", entry = sorted$entry),
  nne_entry = heagerty(sorted, "tied", span = 0.2, entry = sorted$entry),
  perfect = heagerty(transform(d, minus = -time), "minus", method = "KM"),
  pbc = aucs(pbc, "mayo_score"),
  gbsg2 = aucs(gbsg2, "npi")
), "survivalROC")

score <- function(formula, data = d, at = times, markers = list(score = d$score, tied = d$tied), ...) {
  Score(markers, formula, data = data, times = at, metrics = "auc", null.model = FALSE, cause = 1, ...)$AUC
}
plain <- function(formula) {
  fit <- score(formula)
  list(auc = fit$score$AUC, se = fit$score$se, difference = fit$contrasts$delta.AUC, p_value = fit$contrasts$p)
}
by_cox <- function(...) score(..., cens.model = "cox", se.fit = FALSE)$score$AUC
freeze(list(
  km = plain(Hist(time, event) ~ 1),
  competing = plain(Hist(time, cause) ~ 1),
  cox = by_cox(Hist(time, event) ~ score, markers = list(d$score)),
  cox_competing = by_cox(Hist(time, cause) ~ score, markers = list(d$score)),
  cox_pbc = by_cox(Hist(time, event) ~ mayo_score, pbc, 1:5 * 365, list(pbc$mayo_score)),
  cox_gbsg2 = by_cox(Hist(time, event) ~ npi, gbsg2, 1:5 * 365, list(gbsg2$npi))
), "riskRegression")

rocs <- lapply(scores, function(s) roc(d$event, d[[s]], levels = 0:1, direction = "<"))
ranges <- list(c(0.9, 1), c(0.55, 0.83), c(0, 0.5))
paired <- roc.test(rocs$score, rocs$tied, method = "delong", paired = TRUE)
freeze(list(
  scores = lapply(rocs, function(r) list(
    interval = as.numeric(ci.auc(r)), se = sqrt(var(r)),
    partial = sapply(ranges, function(range) as.numeric(pROC::auc(r, partial.auc = range)))
  )),
  ranges = ranges,
  paired = list(p_value = paired$p.value, interval = as.numeric(paired$conf.int))
), "pROC")

predicted <- prediction(d$tied, d$event)
measures <- c(sensitivity = "sens", specificity = "spec", ppv = "ppv", npv = "npv", accuracy = "acc", f1 = "f")
data(ROCR.simple)
simple <- prediction(ROCR.simple$predictions, ROCR.simple$labels)
freeze(list(
  measures = c(
    list(tp = predicted@tp[[1]], fp = predicted@fp[[1]], tn = predicted@tn[[1]], fn = predicted@fn[[1]]),
    lapply(measures, function(m) performance(predicted, m)@y.values[[1]])
  ),
  simple = list(tp = simple@tp[[1]], auc = performance(simple, "auc")@y.values[[1]])
), "ROCR")

y <- Surv(d$time, d$event)
single <- t(apply(x, 2, function(g) {
  fit <- summary(coxph(y ~ g))
  c(fit$coefficients[c(1, 3, 5)], fit$conf.int[c(1, 3, 4)])
}))
colnames(single) <- c("coefficient", "se", "p_value", "hazard_ratio", "low", "high")
stepped <- step(coxph(y ~ ., data.frame(x)), direction = "both", trace = 0)
high <- d$score > median(d$score)
freeze(list(
  screen = c(as.list(data.frame(single)), list(q_value = unname(p.adjust(single[, "p_value"], "BH")))),
  stepwise = as.list(coef(stepped)),
  groups = list(
    logrank_p = survdiff(y ~ high)$pvalue,
    hazard_ratio = summary(coxph(y ~ high))$conf.int[c(1, 3, 4)],
    c_index = concordance(y ~ d$score, reverse = TRUE)$concordance
  )
), "survival")

fold <- rep_len(1:5, n)
exact <- list(thresh = 1e-16, maxit = 1e7)
penalties <- glmnet(x, y, family = "cox", cox.ties = "efron", control = exact)$lambda
lasso <- glmnet(x, y, family = "cox", cox.ties = "efron", lambda = penalties, control = exact)
# cv.glmnet scores its folds by Breslow's rule even where it fits by Efron's, so they are scored
# here with glmnet's own Efron deviance.
added <- sapply(1:5, function(k) {
  fit <- glmnet(x[fold != k, ], y[fold != k], family = "cox", cox.ties = "efron", lambda = penalties, control = exact)
  deviance <- function(eta, rows) coxnet.deviance(eta[rows], y[rows], cox.ties = "efron")
  apply(predict(fit, x), 2, function(eta) deviance(eta, 1:n) - deviance(eta, fold != k)) / sum(fold == k)
})
freeze(list(
  fold = fold - 1, penalties = penalties, coefficients = t(as.matrix(lasso$beta)),
  deviance = unname(rowMeans(added)), deviance_se = unname(apply(added, 1, sd)) / sqrt(5)
), "glmnet")

used <- c("survival", "survivalROC", "riskRegression", "pROC", "ROCR", "glmnet")
freeze(c(R = format(getRversion()), sapply(used, function(p) format(packageVersion(p)), simplify = FALSE)), "versions")
