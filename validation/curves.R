# mirt's curves for each scale in scales.json.
source(commandArgs(TRUE)[1])

curves <- function(scale) {
  model <- fixed_model(scale$items, scale$D)
  mean <- scale$population$mean
  sd <- scale$population$sd
  theta <- matrix(mean + sd * (-3:3))
  average <- function(f) {
    integrate(function(z) f(matrix(mean + sd * z)) * dnorm(z), -8, 8, rel.tol = 1e-10, subdivisions = 1000)$value
  }
  items <- lapply(seq_along(scale$items), function(i) {
    item <- extract.item(model, i)
    p <- probtrace(item, theta)
    share <- function(at) expected.item(item, matrix(at), min = 0) / (ncol(p) - 1)
    found <- list(probabilities = t(p), information = iteminfo(item, theta),
                  expected_score = expected.item(item, theta, min = 0), expected_percent = 100 * average(share))
    if (ncol(p) > 2) found$difficulty <- uniroot(function(at) share(at) - 0.5, c(-20, 20), tol = 1e-10)$root
    found
  })
  # marginal_rxx is this same mean only for a standard normal population.
  reliability <- if (mean == 0 && sd == 1) marginal_rxx(model)
                 else average(function(at) 1 / (1 + 1 / (sd^2 * testinfo(model, at))))
  list(items = items, information = testinfo(model, theta), expected_score = expected.test(model, theta),
       reliability = reliability)
}

hand_over(lapply(jsonlite::read_json("scales.json", simplifyVector = TRUE, simplifyDataFrame = FALSE), curves))
