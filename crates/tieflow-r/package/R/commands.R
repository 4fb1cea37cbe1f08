# Written by `cargo xtask r-functions` from commands.toml and the Rust library.

saom_init <- function(
  files, output = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    files = as_paths(files, "files"), output = as_path(output, "output")
  )
  settings <- list(
    threads = threads
  )
  run_command("saom init", inputs, settings, out)
}

saom_describe <- function(
  model, threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model")
  )
  settings <- list(
    threads = threads
  )
  run_command("saom describe", inputs, settings, out)
}

saom_fit <- function(
  model, from = NULL, imputations = NULL, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), from = as_values(from, "from")
  )
  settings <- list(
    imputations = imputations, seed = seed_or_drawn(seed), threads = threads
  )
  run_command("saom fit", inputs, settings, out)
}

saom_pool <- function(
  fits, threads = NULL, out = NULL
) {
  inputs <- list(
    fits = as_fits(fits, "fits")
  )
  settings <- list(
    threads = threads
  )
  run_command("saom pool", inputs, settings, out)
}

saom_simulate <- function(
  model, at, waves = NULL, networks = NULL, runs = 1000, scores = FALSE,
  changes = FALSE, as_observed = FALSE, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), at = as_values(at, "at"),
    waves = as_path(waves, "waves"), networks = as_destination(networks, "networks")
  )
  settings <- list(
    runs = runs, scores = scores, changes = changes, as_observed = as_observed,
    seed = seed_or_drawn(seed), threads = threads
  )
  run_command("saom simulate", inputs, settings, out)
}

saom_gof <- function(
  model, at, own = NULL, values = NULL, runs = 2000, by_period = FALSE,
  statistic = NULL, levels = NULL, cumulative = TRUE, mend = "misfit", candidate = NULL,
  seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), at = as_values(at, "at"),
    own = as_statistics(own, "own"), values = as_table(values, "values")
  )
  settings <- list(
    runs = runs, by_period = by_period, statistic = statistic, levels = levels,
    cumulative = cumulative, mend = mend, candidate = candidate,
    seed = seed_or_drawn(seed), threads = threads
  )
  run_command("saom gof", inputs, settings, out)
}

saom_test <- function(
  model, at, runs = 10000, wald = NULL, add = NULL, seed = NULL, threads = NULL,
  out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), at = as_values(at, "at")
  )
  settings <- list(
    runs = runs, wald = wald, add = add, seed = seed_or_drawn(seed), threads = threads
  )
  run_command("saom test", inputs, settings, out)
}

saom_meta <- function(
  model = NULL, keep = NULL, fits = NULL, uncorrected = FALSE, name = names(fits),
  seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), keep = as_path(keep, "keep"),
    fits = as_fits(fits, "fits")
  )
  settings <- list(
    uncorrected = uncorrected, name = name, seed = seed_or_drawn(seed),
    threads = threads
  )
  run_command("saom meta", inputs, settings, out)
}

saom_multilevel <- function(
  model, keep = NULL, chains = NULL, ess = 400, max_sweeps = 50000, seed = NULL,
  threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), keep = as_path(keep, "keep")
  )
  settings <- list(
    chains = chains, ess = ess, max_sweeps = max_sweeps, seed = seed_or_drawn(seed),
    threads = threads
  )
  run_command("saom multilevel", inputs, settings, out)
}

saom_power <- function(
  model, at, keep = NULL, panels = 100, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), at = as_values(at, "at"),
    keep = as_path(keep, "keep")
  )
  settings <- list(
    panels = panels, seed = seed_or_drawn(seed), threads = threads
  )
  run_command("saom power", inputs, settings, out)
}

saom_decompose <- function(
  model, at, runs = 2000, network = NULL, behavior = NULL, selection = NULL,
  influence = NULL, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), at = as_values(at, "at")
  )
  settings <- list(
    runs = runs, network = network, behavior = behavior, selection = selection,
    influence = influence, seed = seed_or_drawn(seed), threads = threads
  )
  run_command("saom decompose", inputs, settings, out)
}

saom_choices <- function(
  model, at, period = NULL, variable = NULL, actor = NULL, seed = NULL, threads = NULL,
  out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), at = as_values(at, "at")
  )
  settings <- list(
    period = period, variable = variable, actor = actor, seed = seed_or_drawn(seed),
    threads = threads
  )
  run_command("saom choices", inputs, settings, out)
}

saom_what_if <- function(
  model, at, set = NULL, parameter = NULL, actor = NULL, among = NULL, top = NULL,
  by = NULL, hold = FALSE, period = NULL, runs = 2000, seed = NULL, threads = NULL,
  out = NULL
) {
  inputs <- list(
    model = as_model(model, "model"), at = as_values(at, "at")
  )
  settings <- list(
    set = set, parameter = parameter, actor = actor, among = among, top = top, by = by,
    hold = hold, period = period, runs = runs, seed = seed_or_drawn(seed),
    threads = threads
  )
  run_command("saom what if", inputs, settings, out)
}

saom_table <- function(
  fits, name = names(fits), title = "Estimates of stochastic actor-oriented models",
  decimals = 3, no_stars = FALSE, no_rates = FALSE, threads = NULL, out = NULL
) {
  inputs <- list(
    fits = as_fits(fits, "fits")
  )
  settings <- list(
    name = name, title = title, decimals = decimals, no_stars = no_stars,
    no_rates = no_rates, threads = threads
  )
  run_command("saom table", inputs, settings, out)
}

saom_effects <- function(
  name = NULL, model = NULL, search = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    name = as_text(name, "name"), model = as_model(model, "model")
  )
  settings <- list(
    search = search, threads = threads
  )
  run_command("saom effects", inputs, settings, out)
}

circle <- function(
  contacts, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, from = NULL, to = NULL,
  step = NULL, ties = "paper", baselines = FALSE, shuffles = NULL, sensors = FALSE,
  seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    contacts = as_events(contacts, "contacts", time_unit)
  )
  settings <- list(
    columns = columns, date_format = date_format, time_unit = time_unit,
    id_case = id_case, id_separator = id_separator, unknown_ids = unknown_ids,
    min_duration = min_duration, from = from, to = to, step = step, ties = ties,
    baselines = baselines, shuffles = shuffles, sensors = sensors,
    seed = seed_or_drawn(seed), threads = threads
  )
  run_command("circle", inputs, settings, out)
}

circle_by_day <- function(
  contacts, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, from = NULL, to = NULL,
  step = NULL, ties = "paper", baselines = FALSE, shuffles = NULL, sensors = FALSE,
  predict = FALSE, day_start = NULL, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    contacts = as_events(contacts, "contacts", time_unit)
  )
  settings <- list(
    columns = columns, date_format = date_format, time_unit = time_unit,
    id_case = id_case, id_separator = id_separator, unknown_ids = unknown_ids,
    min_duration = min_duration, from = from, to = to, step = step, ties = ties,
    baselines = baselines, shuffles = shuffles, sensors = sensors, predict = predict,
    day_start = day_start, seed = seed_or_drawn(seed), threads = threads
  )
  run_command("circle by day", inputs, settings, out)
}

growth_fit <- function(
  edges, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, from = NULL, to = NULL,
  keep_silence = FALSE, observed_until = NULL, no_locality = FALSE, top = 20,
  seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    edges = as_edges(edges, "edges", time_unit)
  )
  settings <- list(
    columns = columns, date_format = date_format, time_unit = time_unit,
    id_case = id_case, id_separator = id_separator, unknown_ids = unknown_ids,
    min_duration = min_duration, from = from, to = to, keep_silence = keep_silence,
    observed_until = observed_until, no_locality = no_locality, top = top,
    seed = seed_or_drawn(seed), threads = threads
  )
  run_command("growth fit", inputs, settings, out)
}

growth_simulate <- function(
  like = NULL, output = NULL, columns = NULL, date_format = NULL, time_unit = NULL,
  id_case = NULL, id_separator = NULL, unknown_ids = NULL, min_duration = NULL,
  from = NULL, to = NULL, keep_silence = FALSE, observed_until = NULL, model = NULL,
  nodes = NULL, days = NULL, growth = NULL, lambda = NULL, alpha = NULL, beta = NULL,
  compare = FALSE, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    like = as_edges(like, "like", time_unit), output = as_path(output, "output")
  )
  settings <- list(
    columns = columns, date_format = date_format, time_unit = time_unit,
    id_case = id_case, id_separator = id_separator, unknown_ids = unknown_ids,
    min_duration = min_duration, from = from, to = to, keep_silence = keep_silence,
    observed_until = observed_until, model = model, nodes = nodes, days = days,
    growth = growth, lambda = lambda, alpha = alpha, beta = beta, compare = compare,
    seed = seed_or_drawn(seed), threads = threads
  )
  run_command("growth simulate", inputs, settings, out)
}

growth_forecast <- function(
  edges, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, from = NULL, to = NULL,
  keep_silence = FALSE, observed_until = NULL, cut = NULL, horizon = NULL,
  model = "adaptive", runs = 100, top = 20, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    edges = as_edges(edges, "edges", time_unit)
  )
  settings <- list(
    columns = columns, date_format = date_format, time_unit = time_unit,
    id_case = id_case, id_separator = id_separator, unknown_ids = unknown_ids,
    min_duration = min_duration, from = from, to = to, keep_silence = keep_silence,
    observed_until = observed_until, cut = cut, horizon = horizon, model = model,
    runs = runs, top = top, seed = seed_or_drawn(seed), threads = threads
  )
  run_command("growth forecast", inputs, settings, out)
}

dcfm_simulate <- function(
  output = NULL, replicates = 20, actors = NULL, steps = NULL, initial_actors = NULL,
  arrivals = NULL, contexts = NULL, alpha = 1, alpha_peak = 5, switch_every = 1,
  friend_a = 1, friend_b = 8, gamma_high = NULL, gamma_low = NULL, crossing = NULL,
  stay = NULL, epsilon = 1, weight_cap = 1000000, triadic = TRUE, seed = NULL,
  threads = NULL, out = NULL
) {
  inputs <- list(
    output = as_path(output, "output")
  )
  settings <- list(
    replicates = replicates, actors = actors, steps = steps,
    initial_actors = initial_actors, arrivals = arrivals, contexts = contexts,
    alpha = alpha, alpha_peak = alpha_peak, switch_every = switch_every,
    friend_a = friend_a, friend_b = friend_b, gamma_high = gamma_high,
    gamma_low = gamma_low, crossing = crossing, stay = stay, epsilon = epsilon,
    weight_cap = weight_cap, triadic = triadic, seed = seed_or_drawn(seed),
    threads = threads
  )
  run_command("dcfm simulate", inputs, settings, out)
}

dcfm_fit <- function(
  weights, draws = NULL, columns = NULL, date_format = NULL, time_unit = NULL,
  id_case = NULL, id_separator = NULL, unknown_ids = NULL, min_duration = NULL,
  step = NULL, from = NULL, to = NULL, keep_silence = FALSE, variant = NULL,
  fix_rates = FALSE, chains = 4, ess = 400, max_sweeps = 12800, actors = NULL,
  steps = NULL, initial_actors = NULL, arrivals = NULL, contexts = NULL, alpha = 1,
  alpha_peak = 5, switch_every = 1, friend_a = 1, friend_b = 8, gamma_high = NULL,
  gamma_low = NULL, crossing = NULL, stay = NULL, epsilon = 1, weight_cap = 1000000,
  triadic = TRUE, seed = NULL, threads = NULL, out = NULL
) {
  inputs <- list(
    weights = as_events(weights, "weights", time_unit), draws = as_path(draws, "draws")
  )
  settings <- list(
    columns = columns, date_format = date_format, time_unit = time_unit,
    id_case = id_case, id_separator = id_separator, unknown_ids = unknown_ids,
    min_duration = min_duration, step = step, from = from, to = to,
    keep_silence = keep_silence, variant = variant, fix_rates = fix_rates,
    chains = chains, ess = ess, max_sweeps = max_sweeps, actors = actors, steps = steps,
    initial_actors = initial_actors, arrivals = arrivals, contexts = contexts,
    alpha = alpha, alpha_peak = alpha_peak, switch_every = switch_every,
    friend_a = friend_a, friend_b = friend_b, gamma_high = gamma_high,
    gamma_low = gamma_low, crossing = crossing, stay = stay, epsilon = epsilon,
    weight_cap = weight_cap, triadic = triadic, seed = seed_or_drawn(seed),
    threads = threads
  )
  run_command("dcfm fit", inputs, settings, out)
}

convert <- function(
  source, output, columns = NULL, date_format = NULL, time_unit = NULL, id_case = NULL,
  id_separator = NULL, unknown_ids = NULL, min_duration = NULL, force = FALSE,
  threads = NULL, out = NULL
) {
  inputs <- list(
    source = as_events(source, "source", time_unit), output = as_path(output, "output")
  )
  settings <- list(
    columns = columns, date_format = date_format, time_unit = time_unit,
    id_case = id_case, id_separator = id_separator, unknown_ids = unknown_ids,
    min_duration = min_duration, force = force, threads = threads
  )
  run_command("convert", inputs, settings, out)
}
