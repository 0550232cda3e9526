import type { Signal } from "@preact/signals";
import { FolderOpen, Moon, Play, Sun } from "lucide-preact";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";

import type { Theme } from "../stage/view";
import { toggleTheme } from "../state/theme";
import { IconButton } from "../ui/controls";
import { type Card, type Gallery, linkToPlayer } from "./cards";

/** What the cards under each heading have in common. */
const INTRODUCTIONS: Partial<Record<string, string>> = {
  "Evolved bodies": "Nobody designed these creatures. Each body evolved together with its brain.",
  "Designed bodies": "The body is given, as it is to an animator, and its motion evolves.",
  Swarms: "Simple rovers share a map. Some follow a script, and others have brains that evolved.",
};

/** `onFiles` gets the files that the user chooses, or drops on the page. */
export function GalleryPage({
  gallery,
  theme,
  onFiles,
}: {
  gallery: Gallery;
  theme: Signal<Theme>;
  onFiles: (files: File[]) => void;
}): VNode {
  const chooser = useRef<HTMLInputElement>(null);
  const isDark = theme.value === "dark";
  const groups = [...new Set(gallery.cards.map((card) => card.group))];
  const take = (files: FileList | null | undefined): void => {
    if (files?.length) onFiles([...files]);
  };
  return (
    <div
      class="gallery"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        take(event.dataTransfer?.files);
      }}
    >
      <header>
        <h1>Rabbitstew gallery</h1>
        <IconButton icon={FolderOpen} label="Open files" onClick={() => chooser.current?.click()} />
        <IconButton
          icon={isDark ? Sun : Moon}
          label={isDark ? "Light theme" : "Dark theme"}
          onClick={() => toggleTheme(theme)}
        />
      </header>
      <main>
        <p class="lead">{provenance(gallery)} Choose one to watch it.</p>
        {groups.map((group) => (
          <section key={group} aria-label={group}>
            <h2>{group}</h2>
            <p class="hint">{INTRODUCTIONS[group]}</p>
            <ul>
              {gallery.cards
                .filter((card) => card.group === group)
                .map((card) => (
                  <CardItem key={card.name} card={card} theme={theme.value} />
                ))}
            </ul>
          </section>
        ))}
        <p class="hint">
          A card's figures are means over the trials that gave its score, and it plays the first of them. To
          watch a replay of your own, drop it on this page.
        </p>
      </main>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={(event) => take(event.currentTarget.files)}
      />
    </div>
  );
}

function provenance({ runs, cards }: Gallery): string {
  return runs > cards.length
    ? `These are the best and most varied champions of ${runs} runs, not typical ones.`
    : `These are the champions of ${runs} runs. Other runs give other results.`;
}

function CardItem({ card, theme }: { card: Card; theme: Theme }): VNode {
  return (
    <li class="card">
      <img src={card[theme]} alt="" />
      <h3>
        <a href={linkToPlayer(card)}>{card.name}</a>
        <Play size={16} aria-hidden="true" />
      </h3>
      <p>
        <span class="hint">{card.task}</span> {card.result}
      </p>
      <p class="origin">
        <code>{card.command}</code>
        {card.runs > 1 && <span class="hint">run {card.replicate}</span>}
      </p>
    </li>
  );
}
