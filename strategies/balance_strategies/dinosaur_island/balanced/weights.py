"""What `balanced` believes. A point is a point of the final score."""

from balance_strategies.weights import SharedWeights, weight


class Weights(SharedWeights):
    # Time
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
        "upgrades a round", "How fast a player is expected to buy lab upgrades", 0.1, 3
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
        "points a round", "How fast its patrons' points are expected to grow", 0.5, 8
    )
    delay: float = weight("rounds", "Added to the rounds that those paces leave", -2, 2)
    slow_start: float = weight("rounds", "And added in round 1, half of it in round 2, and so on", -3, 4)
    least_rounds_left: float = weight("rounds", "Rounds still expected while the end is not certain", 0, 1)
    end_doubt: float = weight(
        "rounds", "The spread between a game that surely ends and one that surely goes on", 0.2, 4
    )
    end_delay: float = weight("rounds", "The estimate at which another round has even odds", -1, 1.5)
    end_smoothing: float = weight(
        "share", "How far the estimate leans on all open objectives, and not only the deciding one", 0, 1
    )
    most_rounds_left: float = weight("rounds", "The furthest that the player looks ahead", 1, 10)
    # Objectives
    objective_claim: float = weight(
        "points a point", "Worth of claiming an objective, for each point on it", 0.2, 4
    )
    contested_claim: float = weight("points a point", "And its rise when a rival or the end is near", 0, 3)
    ending_lead: float = weight("points a point", "And its rise near the end, for each point of lead", 0, 1.2)
    engine_lead: float = weight("points", "What each point of excitement adds to that lead", -1.5, 2)
    objective_progress: float = weight(
        "points a point", "Worth of the whole way to an objective in reach", 0, 4
    )
    dna_race: float = weight("share", "Keenness for a DNA objective, against one that comes by itself", 0, 3)
    upgrade_race: float = weight("share", "Keenness for an objective of lab upgrades", 0, 3)
    species_race: float = weight("share", "Keenness for an objective of species", 0, 3)
    paddock_race: float = weight("share", "Keenness for an objective of full paddocks", 0, 3)
    attraction_race: float = weight("share", "Keenness for an objective of attractions", 0, 3)
    race_optimism: float = weight(
        "rounds", "How far behind a rival the player still gives a race even odds", -2, 4
    )
    race_doubt: float = weight("rounds", "The spread between a race surely lost and one surely won", 0.5, 12)
    impatience: float = weight("share a round", "Extra pull of objectives for each round played", 0, 0.5)
    space_reserve: float = weight(
        "points a point", "Cost of building where an open objective will need the space", 0, 4
    )
    ending_reserve: float = weight(
        "points", "And its rise where the game cannot end without such objectives", 0, 80, tuned=False
    )
    # Money and workers
    dollar_now: float = weight(
        "points a dollar", "A poor player's premium on a dollar in the last round", 0, 1.5
    )
    dollar_later: float = weight("points a dollar a round", "And its rise with each round left", 0, 0.5)
    ample_money: float = weight("dollars", "Cash at which a dollar is worth only its final score", 5, 120)
    future_dollar: float = weight("share", "The part of that premium that later income earns", 0, 1.5)
    cash_reserve: float = weight("dollars", "Cash to keep from the market for the workers", 0, 20)
    reserve_dollar: float = weight("points a dollar", "Cost of going below that", 0, 1)
    worker: float = weight("points a round", "Worth of a fifth worker", 0, 5)
    worker_decline: float = weight("share a worker", "How much less each further worker is worth", 0, 0.3)
    idle_worker: float = weight("points", "What a worker earns when taken off a dinosaur", 0, 4)
    last_idle_worker: float = weight(
        "points", "What a worker earns when taken off a dinosaur in the last round", -1, 3
    )
    hired_worker: float = weight("share", "Worth of a specialist's worker, against one's own", 0, 2.5)
    spare_worker: float = weight("points", "Worth of one more worker this round, with little to do", 0, 3)
    needed_worker: float = weight("points", "And its rise with much to do", 0, 6)
    work_a_round: float = weight("workers", "Expected to be needed beyond covering the threat", -5, 7)
    work_a_dna: float = weight("workers", "And for each basic DNA in store", 0, 1.2)
    work_doubt: float = weight("workers", "The spread between surely too few and surely enough", 1, 16)
    work_optimism: float = weight("workers", "How many too few still give a dinosaur even odds", -5, 5)
    # The park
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
    unsecured: float = weight("share", "Fear of a dinosaur that this round's workers cannot secure", 0, 2)
    rescue: float = weight("share", "Worth of saving a visitor this round, against that fear", 0, 2)
    early_rescue: float = weight(
        "share a round", "And its fall with each round left, since a low score moves first", -0.1, 0.4
    )
    funding: float = weight("share", "The part of that which fetching the money for it earns", 0, 1.5)
    security_margin: float = weight("levels", "Security wanted above threat in later rounds", -6, 10)
    security_ahead: float = weight("points", "Worth of buying now a level that would be bought later", -2, 4)
    # Dinosaurs and DNA
    dinosaur: float = weight("points", "Liking for any dinosaur, beyond its worth", -6, 12)
    dinosaur_points: float = weight("points a point", "And its rise with the dinosaur's points", -0.5, 1.5)
    dinosaur_excitement: float = weight("points", "And with its excitement", -1, 6)
    dinosaur_threat: float = weight("points", "And its fall with its threat", -1, 6)
    dinosaur_basic: float = weight("points", "And with each basic DNA that it takes", -1, 4)
    dinosaur_advanced: float = weight("points", "And with each advanced DNA", -2, 4)
    liking_fades: float = weight("share", "The part of those likings that is gone in the last round", 0, 1.2)
    dinosaur_now: float = weight("points", "Worth of making a dinosaur now and not a round later", -8, 8)
    fill_exhibit: float = weight(
        "share", "The part of an empty exhibit's penalty that is felt while the end is far", 0, 1.5
    )
    advanced_ratio: float = weight("basic DNA", "What one advanced DNA counts as", 1, 5)
    wanted_dna: float = weight(
        "share", "The part of a planned dinosaur's worth that its missing DNA takes", 0, 3
    )
    plan_slack: float = weight(
        "basic DNA", "Effort that a planned dinosaur takes beyond its missing DNA", 0.3, 12
    )
    plan_decline: float = weight(
        "share", "Worth of each later planned dinosaur against the one before", 0.1, 1
    )
    refining: float = weight(
        "share", "Worth of the basic DNA for a refinement, against the advanced that it makes", 0, 1.5
    )
    spare_dna: float = weight("points", "Worth of a basic DNA that no plan needs", 0, 2)
    spare_advanced: float = weight("points", "Worth of an advanced DNA that no plan needs", 0, 5)
    keep_dna: float = weight("share", "Reluctance to spend DNA that the plan could use later", 0, 1.5)
    storage: float = weight("points a round", "Worth of one more storage, at the starting limit", 0, 0.3)
    storage_need: float = weight(
        "share", "Worth of storage against the planned DNA that would not fit", 0, 0.5
    )
    paddock_ahead: float = weight("points", "Worth of enlarging now a paddock that the plan will need", -5, 3)
    free_paddock: float = weight("points", "Worth of a free enlargement, beyond its price", -1, 6)
    # Research
    scientist_grade: float = weight("points a grade", "What a scientist is expected to earn elsewhere", -1, 1)
    task_stays: float = weight("share", "Trust that a die or recipe will wait for the next scientist", 0, 1.3)
    task_rivalry: float = weight("share a rival", "And its fall with each rival", 0, 0.3)
    task_fallback: float = weight("share", "How far to reckon on the second-best of them", 0, 1)
    deny_basic: float = weight(
        "points a rival", "Worth of taking the only die with a basic DNA that a rival lacks", -1, 5
    )
    deny_advanced: float = weight(
        "points a rival", "Worth of taking the only die with an advanced DNA that a rival lacks", -1, 5
    )
    deny_wild: float = weight(
        "points", "Worth of taking a wild, worker or paddock face before a rival does", -2, 6
    )
    scarce_die: float = weight("points", "Worth of taking any advanced DNA before a rival does", -2, 6)
    die_pips: float = weight("points a pip", "Worth of keeping a die from being the one held", -1, 1)
    recipe: float = weight("points", "Liking for a new exhibit while there is time to fill it", -10, 15)
    recipe_time: float = weight("points a round", "And its rise with each round left", -2, 3)
    recipe_points: float = weight(
        "points a point", "And with the dinosaur's points, which a rival would otherwise get", -1.5, 1.5
    )
    first_recipes: float = weight(
        "points", "And for the first one, half of it for the second, and so on", -12, 10
    )
    shun_herbivores: float = weight(
        "points", "Dislike of taking a herbivore recipe at all", 0, 200, tuned=False
    )
    shun_carnivores: float = weight(
        "points", "Dislike of taking a carnivore recipe at all", 0, 200, tuned=False
    )
    recipe_share: float = weight(
        "share", "The part of the dinosaurs to come that a new exhibit will hold", 0, 1.5
    )
    recipe_rivalry: float = weight(
        "share", "The part of those that the park's other exhibits would have held as well", 0, 2
    )
    recipe_dna: float = weight("points", "Cost of each basic DNA in a recipe", 0, 2)
    recipe_short: float = weight("points", "And of each that is not yet in store", -0.5, 3)
    recipe_supply: float = weight("points", "Worth of each missing DNA that a die on the table shows", -1, 3)
    recipe_twin: float = weight(
        "points", "Cost of a new exhibit for each free place in the park's others of its class", -0.5, 3
    )
    recipe_backlog: float = weight("points", "Cost of a new exhibit for each one still empty", -3, 8)
    last_recipe: float = weight("points", "Cost of a new exhibit in the last round", -5, 25)
    recipe_crowding: float = weight(
        "share", "The part of this round's planned dinosaurs that a new exhibit displaces", -0.5, 2
    )
    recipe_risk: float = weight(
        "points a point", "Fear of the penalty for an exhibit that may stay empty", 0.5, 4
    )
    dna_this_round: float = weight(
        "basic DNA", "Useful DNA expected from the market and each unused scientist", 0, 7
    )
    dna_each_round: float = weight("basic DNA", "Useful DNA expected in each later round", 0, 16)
    # The market
    attraction: float = weight("points", "Liking for an attraction, beyond its worth", -6, 10)
    deny_attraction: float = weight(
        "points a point", "Worth of removing the one attraction that would give a rival an objective", 0, 3
    )
    specialist: float = weight("points a point", "Trust in what a specialist should earn", 0, 3)
    last_specialist: float = weight("points a point", "And its change in the last round", -1.5, 0.5)
    specialist_place: float = weight(
        "points a round", "Cost of filling the last place for a specialist", 0, 3
    )
    perk_seats: float = weight("share", "Trust in a card's seats, against an attraction's", 0, 2.5)
    perk_guards: float = weight("share", "Trust in a card's guards and rescues", 0, 4)
    perk_visitors: float = weight("share", "Trust in a card's effect on the draw from the bag", 0, 3)
    perk_redraws: float = weight("share", "Trust in a card's riddance of hooligans", 0, 3)
    doubling_ahead: float = weight("points", "Worth of doubling at attractions not yet built", 0, 4)
    discounted_work: float = weight(
        "purchases a round", "Of security or paddocks, that a discount would cover", 0, 4
    )
    discounted_attractions: float = weight(
        "purchases a round", "Of attractions, that a discount would cover", 0, 2
    )
    lab_upgrade: float = weight("points a point", "Trust in what a lab upgrade should earn", 0, 3)
    lab_place: float = weight("points a round", "Cost of filling an empty lab space", 0, 2)
    tile_now: float = weight("rounds", "What this round counts as, for a new lab tile", -1, 2.5)
    slot_worker: float = weight("points", "What a slot's worker would earn elsewhere", 0, 4)
    bench_slot: float = weight("points", "Worth of a discounted Tool Bench slot, beyond the discount", 0, 4)
    money_slot: float = weight("share", "Trust in the dollars that a slot would bring", 0, 3)
    market_dna: float = weight("points a point", "Trust in what bought DNA should earn", 0, 3)
    last_market_dna: float = weight("points a point", "And its change in the last round", -1.5, 1)
    completion: float = weight(
        "share", "The part of a dinosaur's worth that making it possible this round earns", 0, 1
    )
    die_completion: float = weight(
        "share",
        "Worth of a die that makes a dinosaur possible with the market's help, against one that needs none",
        0,
        2,
    )
    last_completion: float = weight("share", "And its rise in the last round", 0, 1.5)
    second_dinosaur: float = weight(
        "share", "Worth of making a second one possible, against the first", 0, 1.5
    )
    regular_dna: float = weight(
        "points", "Worth of one basic DNA of the player's choice, in a later round", 0, 3
    )
    regular_advanced: float = weight(
        "points", "Worth of one advanced DNA of the player's choice, in a later round", 0, 7
    )
    refine_slot: float = weight("points", "Worth of a first refinement each round", 0, 6)
    create_slot: float = weight("points", "Worth of a first dinosaur slot each round", 0, 12)
    slot_decline: float = weight("share", "Worth of each further such slot against the one before", 0.1, 1)
    repeat_slot: float = weight("points", "Worth of a slot that repeats another tile", 0, 8)
    tool_bench: float = weight(
        "points a round", "Worth of being able to buy security and paddocks at will", 0, 15
    )
    worker_scientist: float = weight("points a round", "Worth of using a worker as a scientist", 0, 6)
    die_copy: float = weight("points a round", "Worth of copying a rival's die", 0, 8)
    stack_purchase: float = weight("points", "Worth of a purchase from a face-down stack", 0, 8)
    turn_order: float = weight("points a place", "Worth of moving earlier next round", 0, 5)
    # Solo
    solo_horizon: float = weight(
        "rounds a round", "In a solo game: what each round still to come counts as", 0.1, 1.5, solo=True
    )
    solo_needed: float = weight(
        "points", "Worth of meeting a card while none is met, beyond its points", 0, 20, solo=True
    )
    solo_spare: float = weight(
        "share", "Worth of meeting a further card, against the first", 0, 1.5, solo=True
    )
    solo_hoard: float = weight(
        "rounds", "Dislike of a DNA card, which needs the DNA left unspent", -2, 8, solo=True
    )
    solo_bonus_odds: float = weight(
        "share", "Trust in earning the bonus, when deciding to score several cards", 0, 2, solo=True
    )
