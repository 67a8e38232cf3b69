// The window's colours and measures.

#pragma once

#define COLOR_BACKDROP 0x101216ffU // behind the first picture
#define COLOR_CARD 0x181b21f2U
#define COLOR_EDGE 0xffffff1cU
#define COLOR_WELL 0xffffff12U // a control at rest
#define COLOR_HOVER 0xffffff26U
#define COLOR_TEXT 0xe9ecf1ffU
#define COLOR_MUTED 0x9ba3b2ffU
#define COLOR_ACCENT 0x5ea3ffffU
#define COLOR_SELECTED 0x2f68bdffU // behind text
#define COLOR_GOOD 0x5ad18dffU
#define COLOR_BUSY 0xf2bb55ffU
#define COLOR_BAD 0xff7b76ffU
#define COLOR_ERROR_CARD 0x2d1417f5U

// In points.
enum { MARGIN = 12, PADDING = 14, ROW = 24, GAP = 6, CARD_RADIUS = 10, CONTROL_RADIUS = 6 };
enum { RAY_PICTURE_WIDTH = 400, RAY_PICTURE_HEIGHT = 225 };
