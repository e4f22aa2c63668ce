package draw

var BestDiscards = bestDiscards
