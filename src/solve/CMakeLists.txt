target_sources(glc_core PRIVATE arrays.c attempt.c audition.c bench.c case.c crew.c direct.c engine.c feed.c
               finish.c form.c learn.c lesson.c network.c pilot.c pooling.c regimes.c sample.c
               scout.c solver.c splitter.c stance.c team.c)
