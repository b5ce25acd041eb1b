"""The weights of `balanced`. A point is a point of the final score."""

from balance_strategies.core.weights import SharedWeights, weight


class Weights(SharedWeights):
    # These weights estimate the time that is left.
    excitement_pace: float = weight(
        "excitement a round", "How fast a park's excitement is expected to grow", 0.5, 8
    )
    dinosaur_pace: float = weight(
        "dinosaurs a round", "How fast a park is expected to gain dinosaurs", 0.2, 3
    )
    dna_pace: float = weight(
        "DNA a round", "How fast a player who wants to is expected to hoard DNA", 0.5, 12
    )
    upgrade_pace: float = weight(
        "upgrades a round", "How fast a player is expected to gain lab upgrades or specialists", 0.1, 3
    )
    attraction_pace: float = weight(
        "attractions a round", "How fast a player is expected to build attractions", 0.1, 3
    )
    kind_pace: float = weight(
        "attractions a round", "How fast a player is expected to build one kind of attraction", 0.1, 3
    )
    species_pace: float = weight("species a round", "How fast a park is expected to gain species", 0.1, 3)
    carnivore_pace: float = weight(
        "dinosaurs a round", "How fast a park is expected to gain large carnivores", 0.1, 3
    )
    paddock_pace: float = weight(
        "dinosaurs a round", "How fast a park is expected to fill its paddocks", 0.3, 4
    )
    takings_pace: float = weight("dollars a round", "How fast a park's takings are expected to grow", 0.5, 8)
    scoring_pace: float = weight(
        "points a round", "How fast a park's points from patrons are expected to grow", 0.5, 8
    )
    delay: float = weight(
        "rounds", "Added to the estimate of the rounds left; below 0, an earlier end is expected", -2, 2
    )
    slow_start: float = weight(
        "rounds", "Added to the estimate of the rounds left, divided by the round's number", -3, 4
    )
    least_rounds_left: float = weight(
        "rounds", "The fewest rounds still expected while the end is not certain", 0, 1
    )
    end_doubt: float = weight(
        "rounds", "The spread between a game that surely ends and one that surely goes on", 0.2, 4
    )
    end_delay: float = weight(
        "rounds", "The estimate of the rounds left at which another round has even odds", -1, 1.5
    )
    end_smoothing: float = weight(
        "share",
        "How far the estimate of the rounds left leans on all open objectives, not only the deciding one",
        0,
        1,
    )
    most_rounds_left: float = weight("rounds", "The furthest that the player looks ahead", 1, 10)
    # These weights value the objectives.
    objective_claim: float = weight(
        "points a point", "Worth of claiming an objective, for each point on it", 0.2, 4
    )
    contested_claim: float = weight(
        "points a point", "Extra worth of claiming an objective when a rival or the end is near", 0, 3
    )
    ending_lead: float = weight(
        "points a point", "Extra worth of claiming an objective near the end, for each point of lead", 0, 1.2
    )
    engine_lead: float = weight(
        "points",
        "What a point of excitement adds to a player's lead near the end; below 0, takes from it",
        -1.5,
        2,
    )
    objective_progress: float = weight(
        "points a point", "Worth of the whole way to an objective in reach", 0, 4
    )
    dna_race: float = weight("factor", "Multiplies the worth of progress on an objective of DNA", 0, 3)
    upgrade_race: float = weight(
        "factor", "Multiplies the worth of progress on an objective of lab upgrades", 0, 3
    )
    species_race: float = weight(
        "factor", "Multiplies the worth of progress on an objective of species", 0, 3
    )
    paddock_race: float = weight(
        "factor", "Multiplies the worth of progress on an objective of full paddocks", 0, 3
    )
    attraction_race: float = weight(
        "factor", "Multiplies the worth of progress on an objective of attractions", 0, 3
    )
    race_optimism: float = weight(
        "rounds", "How far behind a rival the player still gives a race even odds", -2, 4
    )
    race_doubt: float = weight("rounds", "The spread between a race surely lost and one surely won", 0.5, 12)
    impatience: float = weight("share a round", "Extra pull of objectives for each round played", 0, 0.5)
    space_reserve: float = weight(
        "points a point", "Cost of building where an open objective will need the space", 0, 4
    )
    ending_reserve: float = weight(
        "points",
        "Cost of using up the park space for attraction objectives that the game needs in order to end",
        0,
        80,
        tuned=False,
    )
    # These weights value money and workers.
    dollar_now: float = weight(
        "points a dollar", "A poor player's premium on a dollar, however few rounds are left", 0, 1.5
    )
    dollar_later: float = weight(
        "points a dollar a round", "A poor player's further premium on a dollar, for each round left", 0, 0.5
    )
    ample_money: float = weight("dollars", "Cash at which a dollar is worth only its final score", 5, 120)
    future_dollar: float = weight(
        "factor", "Multiplies a poor player's premium on a dollar, for later income and costs", 0, 1.5
    )
    cash_reserve: float = weight("dollars", "Cash to keep from the market for the workers", 0, 20)
    reserve_dollar: float = weight(
        "points a dollar",
        "Cost of each dollar by which a market turn leaves the player below cash_reserve",
        0,
        1,
    )
    worker: float = weight("points a round", "Worth of one worker more than a player starts with", 0, 5)
    worker_decline: float = weight("share a worker", "How much less each further worker is worth", 0, 0.3)
    idle_worker: float = weight(
        "points", "What a worker is expected to earn if not making a dinosaur, before the last round", 0, 4
    )
    last_idle_worker: float = weight(
        "points", "What a worker is expected to earn if not making a dinosaur, in the last round", -1, 3
    )
    hired_worker: float = weight(
        "factor", "Multiplies the worth of a specialist's worker in later rounds", 0, 2.5
    )
    spare_worker: float = weight("points", "Worth of one more worker this round, with little to do", 0, 3)
    needed_worker: float = weight(
        "points", "Extra worth of one more worker this round, with much to do", 0, 6
    )
    work_a_round: float = weight(
        "workers", "Added to the workers thought to be needed this round; below 0, fewer are", -5, 7
    )
    work_a_dna: float = weight(
        "workers", "Workers thought to be needed this round for each basic DNA in store", 0, 1.2
    )
    work_doubt: float = weight(
        "workers", "The spread between surely too few workers and surely enough", 1, 16
    )
    work_optimism: float = weight(
        "workers", "How many workers too few still give a dinosaur even odds", -5, 5
    )
    # These weights value the park.
    seat: float = weight("points a point", "Trust in the points that an extra seat should score", 0, 3)
    excitement: float = weight("points a point", "Trust in what extra excitement should earn", 0, 3)
    crowd_growth: float = weight("visitors a round", "How fast visitors are expected to outgrow seats", -2, 4)
    crowd_now: float = weight(
        "visitors", "Visitors expected this round beyond today's excitement, before the workers", -2, 6
    )
    crowd_doubt: float = weight(
        "visitors", "The spread between a seat surely empty and one surely filled", 1, 25
    )
    food_seat: float = weight(
        "points a round", "Worth of being able to take money for a patron's point", 0, 3
    )
    park_space: float = weight("points a round", "Cost of the last free space in the park", 0, 4)
    eaten: float = weight("points a point", "Fear of the points that a visitor eaten costs", 0, 6)
    threat: float = weight("points a point", "Fear of the security that a dinosaur's threat will need", 0, 3)
    unsecured: float = weight(
        "factor",
        "Multiplies the cost of visitors eaten because a new dinosaur cannot be secured this round",
        0,
        2,
    )
    rescue: float = weight("factor", "Multiplies the worth of saving a visitor this round", 0, 2)
    early_rescue: float = weight(
        "factor a round", "Taken from rescue for each round left, since a low score moves first", -0.1, 0.4
    )
    funding: float = weight(
        "factor", "Multiplies the worth of a rescue, for the worker who fetches the money for it", 0, 1.5
    )
    security_margin: float = weight("levels", "Security wanted above threat in later rounds", -6, 10)
    security_ahead: float = weight(
        "points", "Added to the worth of buying now a level of security that would be bought later", -2, 4
    )
    # These weights value dinosaurs and DNA.
    dinosaur: float = weight("points", "Liking for any dinosaur, beyond its worth", -6, 12)
    dinosaur_points: float = weight(
        "points a point", "Liking for a dinosaur, for each point that it scores", -0.5, 1.5
    )
    dinosaur_excitement: float = weight(
        "points", "Liking for a dinosaur, for each point of its excitement", -1, 6
    )
    dinosaur_threat: float = weight("points", "Dislike of a dinosaur, for each point of its threat", -1, 6)
    dinosaur_basic: float = weight("points", "Dislike of a dinosaur, for each basic DNA that it takes", -1, 4)
    dinosaur_advanced: float = weight(
        "points", "Dislike of a dinosaur, for each advanced DNA that it takes", -2, 4
    )
    liking_fades: float = weight(
        "factor", "How far likings and dislikes of dinosaurs fade in the last round; at 1, wholly", 0, 1.2
    )
    dinosaur_now: float = weight("points", "Worth of making a dinosaur now and not a round later", -8, 8)
    fill_exhibit: float = weight(
        "factor", "Multiplies the penalty that filling an empty exhibit avoids, while the end is far", 0, 1.5
    )
    advanced_ratio: float = weight("basic DNA", "What one advanced DNA counts as", 1, 5)
    wanted_dna: float = weight("factor", "Multiplies the worth of the DNA that planned dinosaurs need", 0, 3)
    plan_slack: float = weight(
        "basic DNA", "Effort that a planned dinosaur takes beyond its missing DNA", 0.3, 12
    )
    plan_decline: float = weight(
        "share", "Worth of each later planned dinosaur against the one before", 0.1, 1
    )
    refining: float = weight(
        "factor",
        "Worth of a basic DNA that refines into a missing advanced one, against one used directly",
        0,
        1.5,
    )
    spare_dna: float = weight("points", "Worth of a basic DNA that no plan needs", 0, 2)
    spare_advanced: float = weight("points", "Worth of an advanced DNA that no plan needs", 0, 5)
    keep_dna: float = weight(
        "factor", "Multiplies the cost of spending DNA that the plan could use later", 0, 1.5
    )
    storage: float = weight("points a round", "Worth of one more storage, at the starting limit", 0, 0.3)
    storage_need: float = weight(
        "share", "Worth of storage against the planned DNA that would not fit", 0, 0.5
    )
    paddock_ahead: float = weight(
        "points",
        "Added to the worth of enlarging a paddock before its dinosaur is ready; below 0, the player waits",
        -5,
        3,
    )
    free_paddock: float = weight("points", "Worth of a free enlargement, beyond its price", -1, 6)
    # These weights guide research.
    scientist_grade: float = weight(
        "points a grade",
        "Added to the worth of keeping a scientist for later, for each grade; below 0, high grades go first",
        -1,
        1,
    )
    task_stays: float = weight(
        "factor", "Trust that a die or recipe will wait for the next scientist", 0, 1.3
    )
    task_rivalry: float = weight("factor a rival", "Taken from task_stays for each rival", 0, 0.3)
    task_fallback: float = weight(
        "share", "How far a later scientist is expected to get only the second-best die or recipe", 0, 1
    )
    deny_basic: float = weight(
        "points a rival", "Worth of taking the only die with a basic DNA that a rival lacks", -1, 5
    )
    deny_advanced: float = weight(
        "points a rival", "Worth of taking the only die with an advanced DNA that a rival lacks", -1, 5
    )
    deny_wild: float = weight(
        "points", "Worth of taking a wild, worker or paddock face before a rival does", -2, 6
    )
    scarce_die: float = weight(
        "points", "Added to the worth of a die that shows one kind of advanced DNA; below 0, a cost", -2, 6
    )
    die_pips: float = weight(
        "points a pip",
        "Added to a die's worth for each threat pip; below 0, dice with few pips are preferred",
        -1,
        1,
    )
    recipe: float = weight("points", "Liking for a new exhibit while there is time to fill it", -10, 15)
    recipe_time: float = weight(
        "points a round", "Extra liking for a new exhibit, for each round left", -2, 3
    )
    recipe_points: float = weight(
        "points a point",
        "Added to a recipe's worth for each point of its dinosaur; below 0, low scorers gain",
        -1.5,
        1.5,
    )
    first_recipes: float = weight(
        "points",
        "Added to a recipe's worth, divided by the park's exhibits; below 0, early recipes lose most",
        -12,
        10,
    )
    shun_herbivores: float = weight(
        "points", "Dislike of taking a herbivore recipe at all", 0, 200, tuned=False
    )
    shun_carnivores: float = weight(
        "points", "Dislike of taking a carnivore recipe at all", 0, 200, tuned=False
    )
    recipe_share: float = weight(
        "factor", "The dinosaurs that a new exhibit is expected to hold, against all still to come", 0, 1.5
    )
    recipe_rivalry: float = weight(
        "factor",
        "Multiplies the cost to a new exhibit of dinosaurs that the park's others could have held",
        0,
        2,
    )
    recipe_dna: float = weight("points", "Cost of each basic DNA in a recipe", 0, 2)
    recipe_short: float = weight(
        "points", "Cost of each basic DNA that a new recipe needs and the store lacks", -0.5, 3
    )
    recipe_supply: float = weight(
        "points",
        "Added to a recipe's worth for each kind of missing DNA that a die shows; below 0, a cost",
        -1,
        3,
    )
    recipe_twin: float = weight(
        "points", "Cost of a new exhibit for each free place in the park's others of its class", -0.5, 3
    )
    recipe_backlog: float = weight("points", "Cost of a new exhibit for each one still empty", -3, 8)
    last_recipe: float = weight(
        "points", "Taken from a recipe's worth in the last round; below 0, a bonus", -5, 25
    )
    recipe_crowding: float = weight(
        "factor",
        "Cost of taking a recipe, against the worth of the dinosaurs that could be made this round",
        -0.5,
        2,
    )
    recipe_risk: float = weight(
        "points a point", "Fear of the penalty for an exhibit that may stay empty", 0.5, 4
    )
    dna_this_round: float = weight(
        "basic DNA", "Useful DNA expected from the market and each unused scientist", 0, 7
    )
    dna_each_round: float = weight("basic DNA", "Useful DNA expected in each later round", 0, 16)
    # These weights guide the market.
    attraction: float = weight("points", "Liking for an attraction, beyond its worth", -6, 10)
    deny_attraction: float = weight(
        "points a point", "Worth of removing the one attraction that would give a rival an objective", 0, 3
    )
    specialist: float = weight("points a point", "Trust in what a specialist should earn", 0, 3)
    last_specialist: float = weight(
        "points a point",
        "Added to the trust in a specialist in the last round; below 0, the trust falls",
        -1.5,
        0.5,
    )
    specialist_place: float = weight(
        "points a round", "Cost of filling the last place for a specialist", 0, 3
    )
    perk_seats: float = weight(
        "factor", "Multiplies the worth of a card's seats, against an attraction's", 0, 2.5
    )
    perk_guards: float = weight("factor", "Multiplies the worth of a card's guards and rescues", 0, 4)
    perk_visitors: float = weight(
        "factor", "Multiplies the worth of a card's extra visitors and fees from hooligans", 0, 3
    )
    perk_redraws: float = weight("factor", "Multiplies the worth of a card's riddance of hooligans", 0, 3)
    doubling_ahead: float = weight("points", "Worth of doubling at attractions not yet built", 0, 4)
    discounted_work: float = weight(
        "purchases a round", "How often a discount on security or paddocks is expected to be used", 0, 4
    )
    discounted_attractions: float = weight(
        "purchases a round", "How often a discount on attractions is expected to be used", 0, 2
    )
    lab_upgrade: float = weight("points a point", "Trust in what a lab upgrade should earn", 0, 3)
    lab_place: float = weight("points a round", "Cost of filling an empty lab space", 0, 2)
    tile_now: float = weight(
        "rounds", "What the current round counts as, in the worth of a lab tile", -1, 2.5
    )
    slot_worker: float = weight("points", "What the worker on a lab slot would earn elsewhere", 0, 4)
    bench_slot: float = weight("points", "Worth of a Tool Bench or security slot, beyond its discount", 0, 4)
    money_slot: float = weight(
        "factor", "Multiplies the worth of the dollars that a lab slot would bring", 0, 3
    )
    market_dna: float = weight("points a point", "Trust in what bought DNA should earn", 0, 3)
    last_market_dna: float = weight(
        "points a point",
        "Added to the trust in bought DNA in the last round; below 0, the trust falls",
        -1.5,
        1,
    )
    completion: float = weight(
        "share", "The part of a dinosaur's worth that making it possible this round earns", 0, 1
    )
    die_completion: float = weight(
        "factor", "Multiplies the worth of making a dinosaur possible this round, when a die does it", 0, 2
    )
    last_completion: float = weight("factor", "Added to completion in the last round", 0, 1.5)
    second_dinosaur: float = weight(
        "factor", "Worth of making a second dinosaur possible this round, against the first", 0, 1.5
    )
    regular_dna: float = weight(
        "points", "Worth of one basic DNA of the player's choice, in a later round", 0, 3
    )
    regular_advanced: float = weight(
        "points", "Worth of one advanced DNA of the player's choice, in a later round", 0, 7
    )
    refine_slot: float = weight("points", "Worth of a first refinement each round", 0, 6)
    create_slot: float = weight("points", "Worth of a first dinosaur slot each round", 0, 12)
    slot_decline: float = weight(
        "share", "Worth of each further slot on a lab tile, against the one before", 0.1, 1
    )
    repeat_slot: float = weight("points", "Worth of a slot that repeats another tile", 0, 8)
    tool_bench: float = weight(
        "points a round", "Worth of being able to buy security and paddocks at will", 0, 15
    )
    worker_scientist: float = weight("points a round", "Worth of using a worker as a scientist", 0, 6)
    die_copy: float = weight("points a round", "Worth of being able to copy a rival's die", 0, 8)
    stack_purchase: float = weight("points", "Worth of being able to buy once from a face-down stack", 0, 8)
    turn_order: float = weight("points a place", "Worth of moving earlier next round", 0, 5)
    # These weights matter only in a solo game.
    solo_horizon: float = weight(
        "rounds a round", "In a solo game: what each round still to come counts as", 0.1, 1.5, solo=True
    )
    solo_needed: float = weight(
        "points", "In a solo game: extra worth of meeting an objective while none is met", 0, 20, solo=True
    )
    solo_spare: float = weight(
        "factor",
        "In a solo game: multiplies the worth of meeting an objective while another is met",
        0,
        1.5,
        solo=True,
    )
    solo_hoard: float = weight(
        "rounds",
        "In a solo game: dislike of keeping an objective of DNA, which needs the DNA left unspent",
        -2,
        8,
        solo=True,
    )
    solo_bonus_odds: float = weight(
        "factor",
        "In a solo game: multiplies the bonus that scoring several objectives at once would lose",
        0,
        2,
        solo=True,
    )
