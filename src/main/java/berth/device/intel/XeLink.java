package berth.device.intel;

/** Lanes that work, from a tile of one card to a tile of another. Cards go by their bus ids. */
record XeLink(String card, int tile, String peer, int peerTile, int lanes) {}
