import { ensureBinary } from "./binary.mjs";
import { IS_CHECKOUT } from "./bun.mjs";
import { undoLinkToClone } from "./git-clone.mjs";

if (IS_CHECKOUT) undoLinkToClone();
else ensureBinary();
