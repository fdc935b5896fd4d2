* A furniture workshop plans six months at the least cost. The figures are invented.
*
* Each month it makes four products, keeps stock, or buys them in at a higher price. Three shops
* have regular hours and some overtime. Timber is bought at a changing price and can be stored.
* Buying in is unlimited and no cost is negative, so the plan stays feasible and bounded when
* demands, capacities and costs change.
NAME          PRODUCTION
ROWS
 N  cost
 E  demand_chair_jan
 E  demand_table_jan
 E  demand_desk_jan
 E  demand_shelf_jan
 L  sawing_jan
 L  assembly_jan
 L  finishing_jan
 E  timber_jan
 L  warehouse_jan
 E  demand_chair_feb
 E  demand_table_feb
 E  demand_desk_feb
 E  demand_shelf_feb
 L  sawing_feb
 L  assembly_feb
 L  finishing_feb
 E  timber_feb
 L  warehouse_feb
 E  demand_chair_mar
 E  demand_table_mar
 E  demand_desk_mar
 E  demand_shelf_mar
 L  sawing_mar
 L  assembly_mar
 L  finishing_mar
 E  timber_mar
 L  warehouse_mar
 E  demand_chair_apr
 E  demand_table_apr
 E  demand_desk_apr
 E  demand_shelf_apr
 L  sawing_apr
 L  assembly_apr
 L  finishing_apr
 E  timber_apr
 L  warehouse_apr
 E  demand_chair_may
 E  demand_table_may
 E  demand_desk_may
 E  demand_shelf_may
 L  sawing_may
 L  assembly_may
 L  finishing_may
 E  timber_may
 L  warehouse_may
 E  demand_chair_jun
 E  demand_table_jun
 E  demand_desk_jun
 E  demand_shelf_jun
 L  sawing_jun
 L  assembly_jun
 L  finishing_jun
 E  timber_jun
 L  warehouse_jun
COLUMNS
    make_chair_jan          cost                 35   demand_chair_jan      1
    make_chair_jan          sawing_jan          0.6   assembly_jan        0.9
    make_chair_jan          finishing_jan       0.5   timber_jan           -7
    stock_chair_jan         cost                1.2   demand_chair_jan     -1
    stock_chair_jan         warehouse_jan       0.3   demand_chair_feb      1
    buy_chair_jan           cost                 68   demand_chair_jan      1
    make_table_jan          cost                109   demand_table_jan      1
    make_table_jan          sawing_jan          1.8   assembly_jan        1.5
    make_table_jan          finishing_jan       1.4   timber_jan          -26
    stock_table_jan         cost                3.5   demand_table_jan     -1
    stock_table_jan         warehouse_jan       1.1   demand_table_feb      1
    buy_table_jan           cost                205   demand_table_jan      1
    make_desk_jan           cost                149   demand_desk_jan       1
    make_desk_jan           sawing_jan          2.1   assembly_jan        2.8
    make_desk_jan           finishing_jan       1.6   timber_jan          -31
    stock_desk_jan          cost                4.5   demand_desk_jan      -1
    stock_desk_jan          warehouse_jan       1.2   demand_desk_feb       1
    buy_desk_jan            cost                290   demand_desk_jan       1
    make_shelf_jan          cost                 43   demand_shelf_jan      1
    make_shelf_jan          sawing_jan          1.1   assembly_jan        0.6
    make_shelf_jan          finishing_jan       0.7   timber_jan          -15
    stock_shelf_jan         cost                1.5   demand_shelf_jan     -1
    stock_shelf_jan         warehouse_jan       0.6   demand_shelf_feb      1
    buy_shelf_jan           cost                 84   demand_shelf_jan      1
    overtime_sawing_jan     cost                 19   sawing_jan           -1
    overtime_assembly_jan   cost                 17   assembly_jan         -1
    overtime_finishing_jan  cost               20.5   finishing_jan        -1
    buy_timber_jan          cost               0.95   timber_jan            1
    stock_timber_jan        cost               0.02   timber_jan           -1
    stock_timber_jan        timber_feb            1   warehouse_jan      0.01
    make_chair_feb          cost                 35   demand_chair_feb      1
    make_chair_feb          sawing_feb          0.6   assembly_feb        0.9
    make_chair_feb          finishing_feb       0.5   timber_feb           -7
    stock_chair_feb         cost                1.2   demand_chair_feb     -1
    stock_chair_feb         warehouse_feb       0.3   demand_chair_mar      1
    buy_chair_feb           cost                 68   demand_chair_feb      1
    make_table_feb          cost                109   demand_table_feb      1
    make_table_feb          sawing_feb          1.8   assembly_feb        1.5
    make_table_feb          finishing_feb       1.4   timber_feb          -26
    stock_table_feb         cost                3.5   demand_table_feb     -1
    stock_table_feb         warehouse_feb       1.1   demand_table_mar      1
    buy_table_feb           cost                205   demand_table_feb      1
    make_desk_feb           cost                149   demand_desk_feb       1
    make_desk_feb           sawing_feb          2.1   assembly_feb        2.8
    make_desk_feb           finishing_feb       1.6   timber_feb          -31
    stock_desk_feb          cost                4.5   demand_desk_feb      -1
    stock_desk_feb          warehouse_feb       1.2   demand_desk_mar       1
    buy_desk_feb            cost                290   demand_desk_feb       1
    make_shelf_feb          cost                 43   demand_shelf_feb      1
    make_shelf_feb          sawing_feb          1.1   assembly_feb        0.6
    make_shelf_feb          finishing_feb       0.7   timber_feb          -15
    stock_shelf_feb         cost                1.5   demand_shelf_feb     -1
    stock_shelf_feb         warehouse_feb       0.6   demand_shelf_mar      1
    buy_shelf_feb           cost                 84   demand_shelf_feb      1
    overtime_sawing_feb     cost                 19   sawing_feb           -1
    overtime_assembly_feb   cost                 17   assembly_feb         -1
    overtime_finishing_feb  cost               20.5   finishing_feb        -1
    buy_timber_feb          cost               0.98   timber_feb            1
    stock_timber_feb        cost               0.02   timber_feb           -1
    stock_timber_feb        timber_mar            1   warehouse_feb      0.01
    make_chair_mar          cost                 35   demand_chair_mar      1
    make_chair_mar          sawing_mar          0.6   assembly_mar        0.9
    make_chair_mar          finishing_mar       0.5   timber_mar           -7
    stock_chair_mar         cost                1.2   demand_chair_mar     -1
    stock_chair_mar         warehouse_mar       0.3   demand_chair_apr      1
    buy_chair_mar           cost                 68   demand_chair_mar      1
    make_table_mar          cost                109   demand_table_mar      1
    make_table_mar          sawing_mar          1.8   assembly_mar        1.5
    make_table_mar          finishing_mar       1.4   timber_mar          -26
    stock_table_mar         cost                3.5   demand_table_mar     -1
    stock_table_mar         warehouse_mar       1.1   demand_table_apr      1
    buy_table_mar           cost                205   demand_table_mar      1
    make_desk_mar           cost                149   demand_desk_mar       1
    make_desk_mar           sawing_mar          2.1   assembly_mar        2.8
    make_desk_mar           finishing_mar       1.6   timber_mar          -31
    stock_desk_mar          cost                4.5   demand_desk_mar      -1
    stock_desk_mar          warehouse_mar       1.2   demand_desk_apr       1
    buy_desk_mar            cost                290   demand_desk_mar       1
    make_shelf_mar          cost                 43   demand_shelf_mar      1
    make_shelf_mar          sawing_mar          1.1   assembly_mar        0.6
    make_shelf_mar          finishing_mar       0.7   timber_mar          -15
    stock_shelf_mar         cost                1.5   demand_shelf_mar     -1
    stock_shelf_mar         warehouse_mar       0.6   demand_shelf_apr      1
    buy_shelf_mar           cost                 84   demand_shelf_mar      1
    overtime_sawing_mar     cost                 19   sawing_mar           -1
    overtime_assembly_mar   cost                 17   assembly_mar         -1
    overtime_finishing_mar  cost               20.5   finishing_mar        -1
    buy_timber_mar          cost               1.05   timber_mar            1
    stock_timber_mar        cost               0.02   timber_mar           -1
    stock_timber_mar        timber_apr            1   warehouse_mar      0.01
    make_chair_apr          cost                 35   demand_chair_apr      1
    make_chair_apr          sawing_apr          0.6   assembly_apr        0.9
    make_chair_apr          finishing_apr       0.5   timber_apr           -7
    stock_chair_apr         cost                1.2   demand_chair_apr     -1
    stock_chair_apr         warehouse_apr       0.3   demand_chair_may      1
    buy_chair_apr           cost                 68   demand_chair_apr      1
    make_table_apr          cost                109   demand_table_apr      1
    make_table_apr          sawing_apr          1.8   assembly_apr        1.5
    make_table_apr          finishing_apr       1.4   timber_apr          -26
    stock_table_apr         cost                3.5   demand_table_apr     -1
    stock_table_apr         warehouse_apr       1.1   demand_table_may      1
    buy_table_apr           cost                205   demand_table_apr      1
    make_desk_apr           cost                149   demand_desk_apr       1
    make_desk_apr           sawing_apr          2.1   assembly_apr        2.8
    make_desk_apr           finishing_apr       1.6   timber_apr          -31
    stock_desk_apr          cost                4.5   demand_desk_apr      -1
    stock_desk_apr          warehouse_apr       1.2   demand_desk_may       1
    buy_desk_apr            cost                290   demand_desk_apr       1
    make_shelf_apr          cost                 43   demand_shelf_apr      1
    make_shelf_apr          sawing_apr          1.1   assembly_apr        0.6
    make_shelf_apr          finishing_apr       0.7   timber_apr          -15
    stock_shelf_apr         cost                1.5   demand_shelf_apr     -1
    stock_shelf_apr         warehouse_apr       0.6   demand_shelf_may      1
    buy_shelf_apr           cost                 84   demand_shelf_apr      1
    overtime_sawing_apr     cost                 19   sawing_apr           -1
    overtime_assembly_apr   cost                 17   assembly_apr         -1
    overtime_finishing_apr  cost               20.5   finishing_apr        -1
    buy_timber_apr          cost               1.12   timber_apr            1
    stock_timber_apr        cost               0.02   timber_apr           -1
    stock_timber_apr        timber_may            1   warehouse_apr      0.01
    make_chair_may          cost                 35   demand_chair_may      1
    make_chair_may          sawing_may          0.6   assembly_may        0.9
    make_chair_may          finishing_may       0.5   timber_may           -7
    stock_chair_may         cost                1.2   demand_chair_may     -1
    stock_chair_may         warehouse_may       0.3   demand_chair_jun      1
    buy_chair_may           cost                 68   demand_chair_may      1
    make_table_may          cost                109   demand_table_may      1
    make_table_may          sawing_may          1.8   assembly_may        1.5
    make_table_may          finishing_may       1.4   timber_may          -26
    stock_table_may         cost                3.5   demand_table_may     -1
    stock_table_may         warehouse_may       1.1   demand_table_jun      1
    buy_table_may           cost                205   demand_table_may      1
    make_desk_may           cost                149   demand_desk_may       1
    make_desk_may           sawing_may          2.1   assembly_may        2.8
    make_desk_may           finishing_may       1.6   timber_may          -31
    stock_desk_may          cost                4.5   demand_desk_may      -1
    stock_desk_may          warehouse_may       1.2   demand_desk_jun       1
    buy_desk_may            cost                290   demand_desk_may       1
    make_shelf_may          cost                 43   demand_shelf_may      1
    make_shelf_may          sawing_may          1.1   assembly_may        0.6
    make_shelf_may          finishing_may       0.7   timber_may          -15
    stock_shelf_may         cost                1.5   demand_shelf_may     -1
    stock_shelf_may         warehouse_may       0.6   demand_shelf_jun      1
    buy_shelf_may           cost                 84   demand_shelf_may      1
    overtime_sawing_may     cost                 19   sawing_may           -1
    overtime_assembly_may   cost                 17   assembly_may         -1
    overtime_finishing_may  cost               20.5   finishing_may        -1
    buy_timber_may          cost                1.2   timber_may            1
    stock_timber_may        cost               0.02   timber_may           -1
    stock_timber_may        timber_jun            1   warehouse_may      0.01
    make_chair_jun          cost                 35   demand_chair_jun      1
    make_chair_jun          sawing_jun          0.6   assembly_jun        0.9
    make_chair_jun          finishing_jun       0.5   timber_jun           -7
    stock_chair_jun         cost                1.2   demand_chair_jun     -1
    stock_chair_jun         warehouse_jun       0.3
    buy_chair_jun           cost                 68   demand_chair_jun      1
    make_table_jun          cost                109   demand_table_jun      1
    make_table_jun          sawing_jun          1.8   assembly_jun        1.5
    make_table_jun          finishing_jun       1.4   timber_jun          -26
    stock_table_jun         cost                3.5   demand_table_jun     -1
    stock_table_jun         warehouse_jun       1.1
    buy_table_jun           cost                205   demand_table_jun      1
    make_desk_jun           cost                149   demand_desk_jun       1
    make_desk_jun           sawing_jun          2.1   assembly_jun        2.8
    make_desk_jun           finishing_jun       1.6   timber_jun          -31
    stock_desk_jun          cost                4.5   demand_desk_jun      -1
    stock_desk_jun          warehouse_jun       1.2
    buy_desk_jun            cost                290   demand_desk_jun       1
    make_shelf_jun          cost                 43   demand_shelf_jun      1
    make_shelf_jun          sawing_jun          1.1   assembly_jun        0.6
    make_shelf_jun          finishing_jun       0.7   timber_jun          -15
    stock_shelf_jun         cost                1.5   demand_shelf_jun     -1
    stock_shelf_jun         warehouse_jun       0.6
    buy_shelf_jun           cost                 84   demand_shelf_jun      1
    overtime_sawing_jun     cost                 19   sawing_jun           -1
    overtime_assembly_jun   cost                 17   assembly_jun         -1
    overtime_finishing_jun  cost               20.5   finishing_jun        -1
    buy_timber_jun          cost                1.1   timber_jun            1
RHS
    rhs                     demand_chair_jan    260   demand_table_jan     70
    rhs                     demand_desk_jan      55   demand_shelf_jan    110
    rhs                     sawing_jan          720   assembly_jan        780
    rhs                     finishing_jan       540   warehouse_jan       260
    rhs                     demand_chair_feb    340   demand_table_feb     95
    rhs                     demand_desk_feb      60   demand_shelf_feb    160
    rhs                     sawing_feb          720   assembly_feb        780
    rhs                     finishing_feb       540   warehouse_feb       260
    rhs                     demand_chair_mar    410   demand_table_mar    120
    rhs                     demand_desk_mar      55   demand_shelf_mar    150
    rhs                     sawing_mar          720   assembly_mar        780
    rhs                     finishing_mar       540   warehouse_mar       260
    rhs                     demand_chair_apr    520   demand_table_apr    160
    rhs                     demand_desk_apr      80   demand_shelf_apr    180
    rhs                     sawing_apr          720   assembly_apr        780
    rhs                     finishing_apr       540   warehouse_apr       260
    rhs                     demand_chair_may    610   demand_table_may    190
    rhs                     demand_desk_may     130   demand_shelf_may    230
    rhs                     sawing_may          720   assembly_may        780
    rhs                     finishing_may       540   warehouse_may       260
    rhs                     demand_chair_jun    480   demand_table_jun    140
    rhs                     demand_desk_jun     170   demand_shelf_jun    260
    rhs                     sawing_jun          720   assembly_jun        780
    rhs                     finishing_jun       540   warehouse_jun       260
BOUNDS
 UP bounds  overtime_sawing_jan        120
 UP bounds  overtime_assembly_jan      140
 UP bounds  overtime_finishing_jan      80
 UP bounds  buy_timber_jan           14000
 UP bounds  overtime_sawing_feb        120
 UP bounds  overtime_assembly_feb      140
 UP bounds  overtime_finishing_feb      80
 UP bounds  buy_timber_feb           14000
 UP bounds  overtime_sawing_mar        120
 UP bounds  overtime_assembly_mar      140
 UP bounds  overtime_finishing_mar      80
 UP bounds  buy_timber_mar           14000
 UP bounds  overtime_sawing_apr        120
 UP bounds  overtime_assembly_apr      140
 UP bounds  overtime_finishing_apr      80
 UP bounds  buy_timber_apr           14000
 UP bounds  overtime_sawing_may        120
 UP bounds  overtime_assembly_may      140
 UP bounds  overtime_finishing_may      80
 UP bounds  buy_timber_may           14000
 LO bounds  stock_chair_jun             60
 LO bounds  stock_table_jun             20
 LO bounds  stock_desk_jun              15
 LO bounds  stock_shelf_jun             40
 UP bounds  overtime_sawing_jun        120
 UP bounds  overtime_assembly_jun      140
 UP bounds  overtime_finishing_jun      80
 UP bounds  buy_timber_jun           14000
ENDATA
